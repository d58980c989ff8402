#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/instruction_set.hpp"
#include "compiler/options.hpp"

namespace koine::compiler {

/// Clang keeps templates' parameters out of these, so in C++ macros turn them into annotations.
struct SizeAttribute {
  std::string_view name;
  std::size_t count;
};

namespace size_attributes {
constexpr SizeAttribute required_group{"reqd_work_group_size", 3};
constexpr SizeAttribute hinted_group{"work_group_size_hint", 3};
constexpr SizeAttribute required_sub_group{"intel_reqd_sub_group_size", 1};
}  // namespace size_attributes

/// The arguments that make `clang -cc1` read Koine's dialect: its extensions, features and
/// predefined macros, less the extensions that the device lacks, and with those of its vendor.
std::vector<std::string> dialect_arguments(Standard standard,
                                           const std::vector<std::string>& missing_extensions,
                                           InstructionSet instruction_set = InstructionSet::none);

}  // namespace koine::compiler
