#pragma once

// Drivers tear themselves down in exit handlers, in an order that handles in static objects know
// nothing of. So work is finished before the first handler runs, and nothing is released after.

namespace koine {

/// Call after a driver has been started.
void prepare_for_shutdown();

/// As `prepare_for_shutdown`, and `finish` is what ends the work in flight. There is one such.
void finish_work_at_shutdown(void (*finish)() noexcept);

bool is_shutting_down();

/// Lets a thread that nothing else waits for call a driver: the process does not begin to end until
/// this is dropped. If `is_shutting_down` once it is made, it has come too late.
class ShutdownDelay {
 public:
  ShutdownDelay();
  ShutdownDelay(const ShutdownDelay&) = delete;
  ~ShutdownDelay();
};

}  // namespace koine
