#pragma once

// Tuning results on disk; docs/tuning.md gives the format. Every later release must find and read
// what this one writes, so the file's name is part of that format.

#include <koine/tuning.hpp>

namespace koine::tuning {

/// Throws now what `remember` would throw after a long search.
void check_can_remember();

void remember(const Device& device, const Tunable& tunable, const Variant& variant);

}  // namespace koine::tuning
