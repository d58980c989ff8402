#pragma once

// What `KOINE_TRACE`, `KOINE_PROFILE` and `start_trace` record. Without them a span is one test.

#include <chrono>
#include <cstdint>
#include <koine/trace.hpp>
#include <optional>
#include <string>
#include <string_view>

namespace koine::detail::trace {

struct Span {
  int track = 0;
  std::string_view category;
  std::string_view name;
  std::chrono::duration<double> start;
  std::chrono::duration<double> duration;
  std::uint64_t bytes = 0;
  std::string_view variant;  ///< How the optimiser has rewritten a kernel; empty if it has not.
};

bool is_recording();
/// A queue's spans go on the track that this gives.
int add_queue_track(std::string_view device);
void add(const Span& span);

/// What the optimiser has found out about a kernel. It does nothing unless the process is
/// recording.
void add_remark(std::string_view kernel, std::string_view remark);

/// The host's work from here to the end of the scope, on the calling thread's track.
class HostSpan {
 public:
  HostSpan(const char* category, std::string_view name, std::uint64_t bytes = 0);
  HostSpan(const HostSpan&) = delete;
  ~HostSpan();

  void set_category(const char* category) { category_ = category; }

 private:
  const char* category_;
  std::string name_;
  std::uint64_t bytes_;
  std::optional<std::chrono::steady_clock::time_point> start_;  ///< Unset if not recorded.
};

/// What `start_trace` and `stop_trace` record.
void start_excerpt();
Trace end_excerpt();

/// Writes the file and prints the table. It is for the end of the process.
void finish() noexcept;

}  // namespace koine::detail::trace
