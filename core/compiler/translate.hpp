#pragma once

#include "compiler/options.hpp"
#include "compiler/target.hpp"
#include "module/request.hpp"

namespace koine::compiler {

/// Sources in, a module out whose code is text in the target's language. Throws `Refusal`.
/// Its memory is never freed.
module::Module translate(const module::Request& request, const Options& options,
                         const Target& target);

}  // namespace koine::compiler
