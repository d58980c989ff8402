#pragma once

// For back ends whose handles need more than koine/detail/native.hpp offers.

#include <koine/detail/native.hpp>

#include "runtime/backend/backend.hpp"

namespace koine::detail {

/// Throws unless the device is `backend`'s.
DeviceState& device_of_backend(std::string_view backend, const Device& device);

/// The slice's memory, which the program may use from now on; null if it has none.
const backend::Memory* shared_memory(std::string_view backend, const Slice& slice);

/// Memory of the program's own, from `offset` to `offset + size`.
Slice adopt_memory(DeviceState& device, std::unique_ptr<backend::Memory> memory,
                   std::uint64_t offset, std::uint64_t size);

}  // namespace koine::detail
