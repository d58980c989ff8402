#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <koine/buffer.hpp>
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
  } else if constexpr (std::is_same_v<T, bool>) {
    return {number, boolean, 1, 1};
  } else if constexpr (std::is_same_v<T, char>) {
    return {number, i8, 1, 1};
  } else if constexpr (std::is_integral_v<T>) {
    constexpr Scalar by_width[][2] = {{u8, i8}, {u16, i16}, {u32, i32}, {u64, i64}};
    return {number, by_width[std::countr_zero(sizeof(T))][std::is_signed_v<T>], 1, sizeof(T)};
  } else if constexpr (std::is_floating_point_v<T> || std::is_same_v<T, half>) {
    static_assert(sizeof(T) <= 8, "kernels have no long double");
    return {number, sizeof(T) == 2 ? f16 : sizeof(T) == 4 ? f32 : f64, 1, sizeof(T)};
  } else if constexpr (std::is_pointer_v<T>) {
    return {Type::Kind::pointer, u64, 1, sizeof(std::uintptr_t)};
  } else {
    return {Type::Kind::record, u8, 1, sizeof(T)};
  }
}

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

}  // namespace koine::detail
