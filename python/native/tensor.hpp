#pragma once

// Other libraries' arrays, through the buffer protocol and DLPack.

#include <koine/interop/native.hpp>
#include <optional>
#include <vector>

#include "interpreter.hpp"

namespace koine::python {

/// Where memory is, in DLPack's numbers.
struct Place {
  enum class Kind : std::int32_t {
    cpu = 1,
    cuda = 2,
    cuda_pinned = 3,
    opencl = 4,
    rocm = 10,
    rocm_pinned = 11,
    cuda_managed = 13,
  };

  Kind kind = Kind::cpu;
  std::int32_t ordinal = 0;

  /// That of a device's buffers.
  static Place of(const Device& device);
  std::string name() const;
  bool operator==(const Place&) const = default;
};

/// The stream that an array's library is using now.
struct CurrentStream {
  native::Handle handle{};
  nb::object owner;
  /// If not, this is the default stream, which the library has made wait for the array. Only a wait
  /// on the host orders the library's later work.
  bool is_known = true;
};

struct Tensor {
  nb::object owner;  ///< It keeps the memory.
  nb::object dtype;  ///< NumPy's.
  std::byte* start = nullptr;
  std::uint64_t size = 0;  ///< In bytes.
  bool is_contiguous = true;
  bool is_read_only = false;
  Place place;           ///< Pinned memory counts as the CPU's, and managed as CUDA's.
  CurrentStream stream;  ///< Unless it is on the CPU.
};

/// Throws `argument_type` if it is no array. `shape`, unless null, gets its shape.
Tensor read_tensor(nb::handle array, std::vector<std::int64_t>* shape = nullptr);

}  // namespace koine::python
