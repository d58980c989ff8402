#include <koine/trace.hpp>

#include "runtime/queue/queue_state.hpp"

namespace koine {

void start_trace() {
  // What is done already is no part of this trace.
  detail::QueueState::collect_all_traces();
  detail::trace::start_excerpt();
}

Trace stop_trace() {
  detail::QueueState::collect_all_traces();
  return detail::trace::end_excerpt();
}

}  // namespace koine
