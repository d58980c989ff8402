#pragma once

#include <functional>

namespace koine::os {

/// While `work` runs, the C library writes this thread's numbers with a decimal point and rounds
/// them to nearest, whatever locale and rounding the program has set.
void with_plain_numbers(const std::function<void()>& work);

}  // namespace koine::os
