#pragma once

#include <cstdint>

#include "module/image.hpp"

namespace koine::module {

/// What an entry point learns of one argument from a buffer, where slots would be more parameters
/// than a driver takes. The buffer has one for each argument.
struct alignas(sizeof(ImageShape)) ArgumentDetails {
  ImageShape shape;
  std::uint64_t offset = 0;  ///< As `Slot::Source::slice_offset`.
  std::uint64_t size = 0;    ///< As `Slot::Source::argument_size`.
};

}  // namespace koine::module
