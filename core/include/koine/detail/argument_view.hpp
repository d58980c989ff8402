#pragma once

#include <cstddef>
#include <cstdint>
#include <koine/buffer.hpp>
#include <koine/detail/members.hpp>
#include <koine/signature.hpp>
#include <koine/vector.hpp>
#include <type_traits>

namespace koine::detail {

class Resource;

/// What can be told of a C++ type, to check it against a kernel's. `opaque` suits any.
struct HostType {
  Type::Kind kind = Type::Kind::opaque;
  Scalar scalar = Scalar::u8;
  std::uint8_t lanes = 1;
  std::uint32_t size = 1;
  const HostMembers* members = nullptr;  ///< Of a struct, if its type tells them.
};

template <class T>
struct VectorShape : std::false_type {};
template <class T, std::size_t n>
struct VectorShape<Vector<T, n>> : std::true_type {
  using Lane = T;
  static constexpr std::uint8_t lanes = n;
};

template <class T>
consteval HostType host_type() {
  using enum Scalar;
  constexpr auto number = Type::Kind::number;
  if constexpr (std::is_void_v<T> || std::is_same_v<T, std::byte>) {
    return {};
  } else if constexpr (std::is_enum_v<T>) {
    return host_type<std::underlying_type_t<T>>();
  } else if constexpr (VectorShape<T>::value) {
    return {number, host_type<typename VectorShape<T>::Lane>().scalar, VectorShape<T>::lanes,
            sizeof(T)};
  } else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, half>) {
    return {number, scalar_of<T>(), 1, sizeof(T)};
  } else if constexpr (std::is_pointer_v<T>) {
    return {Type::Kind::pointer, u64, 1, sizeof(std::uintptr_t)};
  } else {
    return {Type::Kind::record, u8, 1, sizeof(T), members_of<T>()};
  }
}

/// Raise the number when a type in these headers changes its layout. Every launch links to this
/// name, so the loader stops a program that was not recompiled, before it passes wrong arguments.
inline namespace layout_2 {

/// A kernel's argument, borrowed for the length of a call.
struct ArgumentView {
  enum class Kind : std::uint8_t {
    value,    ///< `size` bytes at `bytes`.
    buffer,   ///< `slice`
    address,  ///< `bytes` itself, null or in shared memory; `size` bytes there, if not 0.
    local,    ///< `size` bytes of local memory.
    image,    ///< `resource`, as is the next.
    pipe,
    sampler,  ///< `size` has its flags.
    queue,
  };

  Kind kind = Kind::address;
  HostType type{};  ///< Of the value or of the elements.
  const std::byte* bytes = nullptr;
  std::uint64_t size = 0;
  const Slice* slice = nullptr;
  const std::shared_ptr<Resource>* resource = nullptr;
  bool is_of_peer = false;  ///< Of an address: see `Argument::from_peer`.
};

}  // namespace layout_2
}  // namespace koine::detail
