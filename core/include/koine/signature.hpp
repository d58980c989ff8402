#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace koine {

/// The type of a number, or of a vector's lanes.
enum class Scalar : std::uint8_t { boolean, i8, u8, i16, u16, i32, u32, i64, u64, f16, f32, f64 };

/// A kernel's type, as the host has to lay it out.
struct Type {
  enum class Kind : std::uint8_t {
    number,   ///< A scalar or a vector.
    record,   ///< A struct or a union: see `Signature::records`.
    pointer,  ///< An address stored in memory.
    opaque,   ///< `void` or an incomplete struct; its size is 0.
  };

  Kind kind = Kind::opaque;
  std::string name;  ///< With typedefs resolved: `float4`, `Particle`.
  Scalar scalar = Scalar::u8;
  std::uint32_t lanes = 1;
  std::uint64_t size = 0;  ///< In bytes; a 3-vector takes four lanes.
  std::uint64_t alignment = 1;
};

struct Field {
  std::string name;
  Type type;
  std::uint64_t offset = 0;
  std::vector<std::uint64_t> extents;  ///< Of an array, outermost first.
};

struct Record {
  Type type;
  bool is_union = false;
  std::vector<Field> fields;
};

enum class ImageKind : std::uint8_t {
  image_1d,
  image_1d_buffer,
  image_1d_array,
  image_2d,
  image_2d_array,
  image_3d,
  image_2d_depth,
  image_2d_array_depth
};

struct Parameter {
  enum class Kind : std::uint8_t {
    value,
    global_pointer,
    constant_pointer,
    local_pointer,
    image,
    sampler,
    pipe,
    queue
  };

  std::string name;
  Kind kind = Kind::value;
  Type type;  ///< Of the value, a packet, or what the pointer points to (arrays flattened).
  std::string spelling;  ///< The type as declared, without qualifiers: `real*`.
  bool is_const = false;
  bool is_volatile = false;
  bool is_restrict = false;
  ImageKind image_kind = ImageKind::image_2d;
  bool is_read = true;     ///< False for a `write_only` image or pipe.
  bool is_written = true;  ///< False for a `read_only` one.
};

struct Signature {
  std::string name;
  std::vector<Parameter> parameters;
  std::vector<Record> records;  ///< Every record the parameters contain, inner ones first.
  std::optional<std::array<std::uint32_t, 3>> required_group_size;
  std::string attributes;  ///< Such as `reqd_work_group_size(8,8,1) vec_type_hint(float4)`.
  /// By its language version or options, OpenCL would refuse a range that ends in a short group.
  /// `Queue::launch` does not.
  bool needs_uniform_groups = false;
  /// From `intel_reqd_sub_group_size`. Unset: the kernel has the device's.
  std::optional<std::uint32_t> required_sub_group_size;
};

}  // namespace koine
