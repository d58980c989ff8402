#pragma once

#include <chrono>
#include <optional>

namespace koine::os {

/// Has `handler` called as the process ends, while its threads and drivers still work. Call it
/// again, with the same handler, from each thread that may be the main one. The handler may be
/// called more than once.
void call_at_exit(void (*handler)());

/// Windows kills the other threads of an ending process, and then runs the destructors of libraries
/// under the loader's lock. Nothing may wait from then on. Other systems have no such stage.
bool have_threads_been_killed();

/// How long an exit handler may wait for a thread that is in a driver. Windows's `exit` holds a
/// lock that the driver needs to load a DLL or to initialise a static. Other systems set no limit.
std::optional<std::chrono::seconds> longest_wait_at_exit();

/// An exit status of 0 becomes 1, though not in a child of `fork`; outside Linux every status does.
/// Many programs never look at an error, and after a failed check, as under a sanitizer, they
/// should fail even so.
void fail_at_exit();

}  // namespace koine::os
