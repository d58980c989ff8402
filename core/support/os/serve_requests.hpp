#pragma once

#include <chrono>
#include <functional>

namespace koine::os {

/// Makes this process the other end of a `Helper`. Call it first, while there is one thread.
///
/// It calls `prepare` once, and then returns once for each request, in a new copy of the process:
/// a worker, whose standard streams lead to the one who asked. All of them leave the signals of a
/// terminal or a job's scheduler to the host, and end with the host however that ends. The helper
/// also ends when it has had no worker for `idle_limit`.
///
/// On Windows, which cannot copy a process, this one is the worker for a single request.
///
/// Throws `std::system_error` if no host has started it.
void serve_requests(const std::function<void()>& prepare, std::chrono::milliseconds idle_limit);

}  // namespace koine::os
