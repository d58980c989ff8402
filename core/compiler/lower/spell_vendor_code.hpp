#pragma once

#include <string>
#include <vector>

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// The statements of a function that does just this, as its `verbatim_body`. The function has a
/// parameter for each operand but the immediates that are known, which this takes out of
/// `operands`.
std::string spell_vendor_code(const ir::VendorCode& code, std::vector<ir::Expression>& operands);

}  // namespace koine::compiler
