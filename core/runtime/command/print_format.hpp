#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "module/module.hpp"

namespace koine::detail {

/// Formats the calls in a print buffer (the words after its header: see `module::PrintFormat`), and
/// gives `deliver` the text in pieces of whole calls. It stops at what is no complete call.
void format_print_calls(const module::Module& module, std::span<const std::uint64_t> words,
                        const std::function<void(std::string_view)>& deliver);

}  // namespace koine::detail
