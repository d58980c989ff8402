#pragma once

#include <cstddef>
#include <functional>

namespace koine::os {

/// Runs `work` on a new thread with a stack of `bytes`, waits for it, and rethrows what it threw.
void run_with_stack(std::size_t bytes, const std::function<void()>& work);

int process_id();

/// How many processors this thread may run on.
unsigned usable_processors();

}  // namespace koine::os
