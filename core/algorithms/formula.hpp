#pragma once

// All that an algorithm's program depends on. No data or count is part of it.

#include <compare>
#include <koine/algorithms.hpp>
#include <string>
#include <vector>

namespace koine::detail {

/// A type of the host's, and what the user calls it if it is a struct.
struct NamedType {
  NamedType() = default;
  explicit NamedType(const HostType& type, std::string given_name = {})
      : kind{type.kind},
        scalar{type.scalar},
        lanes{type.lanes},
        size{type.size},
        name{is_number() ? "" : std::move(given_name)} {}

  bool is_number() const { return kind == Type::Kind::number; }
  auto operator<=>(const NamedType&) const = default;

  Type::Kind kind = Type::Kind::opaque;
  Scalar scalar = Scalar::u8;
  std::uint8_t lanes = 1;
  std::uint32_t size = 0;
  std::string name;
};

/// What a kernel knows of an `Input`.
struct InputSlot {
  enum class Role : std::uint8_t { element, array, value };

  Role role = Role::element;
  std::string name;
  NamedType type;

  auto operator<=>(const InputSlot&) const = default;
};

/// What the caller asks for, whatever the device.
struct Formula {
  enum class Kind : std::uint8_t {
    reduce,
    reduce_segments,
    inclusive_scan,
    exclusive_scan,
    copy_if,
    sort
  };

  Kind kind = Kind::reduce;
  std::vector<InputSlot> inputs;  ///< `x` first, and in the order of their roles.
  std::string declarations;
  NamedType result;   ///< The type of the values, the output or the key.
  std::string value;  ///< The expression that gives one of those.
  std::string combine{};
  std::string identity{};
  std::string keep{};
  bool is_descending = false;
  std::uint32_t carried_size = 0;  ///< Of a value that moves with its key.

  auto operator<=>(const Formula&) const = default;
};

/// What of a device decides the kernels' shape.
struct Style {
  static Style of(const Device& device);

  /// Whether kernels that were made for the other style run on such a device.
  bool offers(const Style& needs) const {
    return lanes == needs.lanes && looks_back >= needs.looks_back &&
           has_large_local_memory >= needs.has_large_local_memory;
  }
  auto operator<=>(const Style&) const = default;

  std::uint32_t lanes = 0;  ///< Of a warp. With none, each work-item takes a series alone.
  bool looks_back = false;  ///< A tile may wait for the tiles before it, in one launch.
  bool has_large_local_memory = false;  ///< A group may take 96 KB.
};

}  // namespace koine::detail
