#pragma once

#include "compiler/frontend/translation_unit.hpp"

namespace koine::compiler {

/// A type that is deduced through a reference or a pointer has an address space, so it does not
/// match a specialisation for the plain type. This warns where the host's compiler would use one.
void warn_of_missed_specializations(TranslationUnit& unit);

}  // namespace koine::compiler
