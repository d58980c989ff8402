#pragma once

#include "module/options.hpp"

namespace koine::compiler {

using module::Options;
using module::Standard;

}  // namespace koine::compiler
