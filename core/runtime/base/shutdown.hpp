#pragma once

// Drivers tear themselves down in exit handlers, in an order that handles in static objects know
// nothing of. So work is finished before the first handler runs, and nothing is released after.

namespace koine {

/// Call after a driver has been started, and whenever a queue is made.
void prepare_for_shutdown();

bool is_shutting_down();

}  // namespace koine
