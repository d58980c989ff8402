#pragma once

// Finding the members of a plain struct. It is initialised from a list of probes, each of which
// converts to any number and notes which it became. Inner structs and arrays need no braces, so
// they come apart by themselves. A type that takes no probes tells nothing.

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <koine/detail/handle.hpp>
#include <koine/half.hpp>
#include <koine/signature.hpp>
#include <new>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace koine::detail {

template <class T>
consteval Scalar scalar_of() {
  using enum Scalar;
  if constexpr (std::is_enum_v<T>) {
    return scalar_of<std::underlying_type_t<T>>();
  } else if constexpr (std::is_same_v<T, bool>) {
    return boolean;
  } else if constexpr (std::is_same_v<T, char>) {
    return i8;
  } else if constexpr (std::is_integral_v<T> || std::is_pointer_v<T>) {
    constexpr Scalar by_width[][2] = {{u8, i8}, {u16, i16}, {u32, i32}, {u64, i64}};
    return by_width[std::countr_zero(sizeof(std::array<T, 1>))][std::is_signed_v<T>];
  } else {
    static_assert(sizeof(T) <= 8, "kernels have no long double");
    return sizeof(T) == 2 ? f16 : sizeof(T) == 4 ? f32 : f64;
  }
}

/// One number in a struct of the host's, or else a union or a class whose inside is unknown.
struct HostMember {
  bool is_number = false;
  Scalar scalar = Scalar::u8;
  std::uint32_t size = 0;
  std::uint32_t offset = 0;

  auto operator<=>(const HostMember&) const = default;
};

/// Notes each member, and gives it a value by which its place can be found.
class KOINE_API MemberLog {
 public:
  /// `is_flag` is for a type that may have no values but 0 and 1.
  void note(const HostMember& member, bool is_flag, std::span<std::byte> value);

  std::vector<HostMember> members;
  std::vector<std::vector<std::byte>> values;
  bool is_second_round = false;
};

/// A struct's members are either `listed`, or found by making one at an aligned `place`.
struct HostMembers {
  /// A larger struct tells nothing, and one with more members only the first.
  static constexpr std::size_t most_bytes = 4096;
  static constexpr std::size_t most = 128;

  void (*make)(std::byte* place, MemberLog& log) = nullptr;
  std::span<const HostMember> listed{};
};

template <class T>
concept WholeMember = (!std::is_aggregate_v<T> || std::is_union_v<T>) &&
                      std::is_trivially_copyable_v<T> && std::is_move_constructible_v<T>;

struct MemberProbe {
  MemberLog* log;

  template <WholeMember T>
  operator T() && {
    constexpr std::size_t size = sizeof(std::array<T, 1>);
    std::array<std::byte, size> value{};
    if constexpr (size <= 8 && (std::is_arithmetic_v<T> || std::is_enum_v<T> ||
                                std::is_pointer_v<T> || std::is_same_v<T, half>)) {
      log->note({true, scalar_of<T>(), size}, std::is_same_v<T, bool> || std::is_enum_v<T>, value);
    } else {
      log->note({.size = size}, false, value);
    }
    return std::bit_cast<T>(value);
  }
};

// The probes' lists would otherwise raise all kinds of warnings in the user's build.
#ifdef __GNUC__
#pragma GCC system_header
#endif

template <std::size_t>
using NthProbe = MemberProbe;

template <class T, std::size_t... n>
consteval bool takes_probes(std::index_sequence<n...> /*count*/) {
  return requires { T{std::declval<NthProbe<n>>()...}; };
}

template <class T, std::size_t... n>
void make_from_probes(std::byte* place, [[maybe_unused]] MemberLog& log,
                      std::index_sequence<n...> /*count*/) {
  // The very expression that was tried: GCC reads the list of a `new` more strictly.
  ::new (static_cast<void*>(place)) T(T{NthProbe<n>{&log}...});
}

/// The most probes, up to `high`, that it takes. It takes `low`, unless that is 0.
template <class T, std::size_t low, std::size_t high>
consteval std::size_t probe_count() {
  constexpr std::size_t middle = (low + high + 1) / 2;
  if constexpr (low == high) {
    return low;
  } else if constexpr (takes_probes<T>(std::make_index_sequence<middle>{})) {
    return probe_count<T, middle, high>();
  } else {
    return probe_count<T, low, middle - 1>();
  }
}

template <class T, std::size_t count>
inline constexpr HostMembers probed_members{[](std::byte* place, MemberLog& log) {
  make_from_probes<T>(place, log, std::make_index_sequence<count>{});
}};

/// Null if the type does not tell them.
template <class T>
consteval const HostMembers* members_of() {
  if constexpr (std::is_class_v<T> && std::is_aggregate_v<T> && std::is_trivially_copyable_v<T> &&
                sizeof(T) <= HostMembers::most_bytes) {
    constexpr std::size_t most = sizeof(T) < HostMembers::most ? sizeof(T) : HostMembers::most;
    if constexpr (constexpr std::size_t count = probe_count<T, 0, most>(); count != 0) {
      return &probed_members<T, count>;
    }
  }
  return nullptr;
}

}  // namespace koine::detail
