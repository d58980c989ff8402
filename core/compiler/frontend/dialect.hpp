#pragma once

#include <string>
#include <vector>

#include "compiler/instruction_set.hpp"
#include "compiler/options.hpp"

namespace koine::compiler {

/// The arguments that make `clang -cc1` read Koine's dialect: its extensions, features and
/// predefined macros, less the extensions that the device lacks, and with those of its vendor.
std::vector<std::string> dialect_arguments(Standard standard,
                                           const std::vector<std::string>& missing_extensions,
                                           InstructionSet instruction_set = InstructionSet::none);

}  // namespace koine::compiler
