#pragma once

// What the headers in koine/interop are made of. Each call checks that its object is `backend`'s.

#include <cstdint>
#include <koine/buffer.hpp>
#include <koine/queue.hpp>
#include <memory>
#include <string_view>

namespace koine::detail {

/// A driver's handle or a device's address, whose type only that back end's header knows.
enum class Native : std::uintptr_t {};

KOINE_API int native_ordinal(std::string_view backend, const Device& device);
KOINE_API Native native_context(std::string_view backend, const Device& device);
KOINE_API Native native_stream(std::string_view backend, const Queue& queue);
KOINE_API Native native_event(std::string_view backend, const Event& event);
KOINE_API Native native_address(std::string_view backend, const Slice& slice);

KOINE_API Queue adopt_stream(std::string_view backend, const Device& device, Native stream);
KOINE_API Event adopt_event(std::string_view backend, const Device& device, Native event);
KOINE_API Slice adopt_address(std::string_view backend, const Device& device, Native address,
                              std::uint64_t count, std::size_t element_size,
                              std::shared_ptr<const void> owner);

}  // namespace koine::detail
