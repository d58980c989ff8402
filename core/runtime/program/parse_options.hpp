#pragma once

// The one place where the words of `BuildOptions` get their meaning.

#include <span>
#include <string>
#include <string_view>

#include "module/request.hpp"

namespace koine::detail {

/// Sets `module::Options::late_instance`.
inline constexpr std::string_view late_instance_flag = "-koine-late-instance=";

/// Throws `invalid_options` for a word that is no option.
module::Options parse_options(std::span<const std::string> words);

/// For what follows the front end: a freedom holds if every unit grants it, a demand if any makes
/// it. There is at least one unit.
module::Options linked_options(std::span<const module::Unit> units);

}  // namespace koine::detail
