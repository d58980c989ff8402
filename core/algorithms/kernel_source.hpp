#pragma once

// What the algorithms share in turning types and expressions into a program.

#include <koine/algorithms.hpp>
#include <string>
#include <string_view>

namespace koine::detail {

/// The text of a file in kernels/.
std::string_view algorithm_source(std::string_view file);

/// `typedef ... alias;`, which fails to build unless the type has the host's size. A struct needs
/// `given_name`; `option` says where the caller gives it.
std::string type_alias(std::string_view alias, HostType type, const std::string& given_name,
                       std::string_view option);

/// A function that returns the user's expression, which diagnostics know by the name `option`.
std::string expression_function(std::string_view head, const std::string& expression,
                                std::string_view option);

/// Built once in a process for each device.
Program algorithm_program(const Device& device, const std::string& declarations,
                          const std::string& definitions, std::string_view file);

/// The lanes of the device's warps, if kernels can use them; else 0.
std::uint32_t warp_lanes(const Device& device);

/// How many elements each work-item takes where it works alone.
std::uint64_t series_length(const Device& device, std::uint64_t count);

/// One work-item for each series.
Range series_range(const Device& device, std::uint64_t series_count);

bool overlap(const Buffer<std::byte>& a, const Buffer<std::byte>& b);

inline std::uint64_t pieces_of(std::uint64_t count, std::uint64_t piece) {
  return (count + piece - 1) / piece;
}

}  // namespace koine::detail
