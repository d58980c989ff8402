#pragma once

#include <koine/detail/handle.hpp>
#include <string>

namespace koine {

/// The launches, copies and builds of some part of a run, as `KOINE_TRACE` and `KOINE_PROFILE` give
/// them for all of it.
struct Trace {
  std::string json;     ///< In Chrome's trace event format.
  std::string profile;  ///< A table of the times by name.
};

/// Records what every thread and queue does from now on. Throws if such a trace is under way.
KOINE_API void start_trace();

/// Ends that trace. Work that is not yet done is left out, so wait for the queues first.
KOINE_API Trace stop_trace();

}  // namespace koine
