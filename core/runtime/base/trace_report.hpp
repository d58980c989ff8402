#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "runtime/base/trace.hpp"

namespace koine::detail::trace {

/// A file in Chrome's trace event format.
class ChromeTrace {
 public:
  explicit ChromeTrace(int process);

  void name_track(int track, std::string_view name);
  void add(const Span& span);
  void add_remark(std::string_view kernel, std::string_view remark,
                  std::chrono::duration<double> time);
  std::string text() const { return "{\"traceEvents\": [\n" + events_ + "\n]}\n"; }

 private:
  int process_;
  std::string events_;
};

/// The sums of spans, by name.
class Profile {
 public:
  void add(const Span& span);
  void add_remark(std::string_view kernel, std::string_view remark);
  std::string text() const;

 private:
  struct Row {
    std::uint64_t calls = 0;
    std::uint64_t bytes = 0;
    double seconds = 0;
    double least = 0;
    double most = 0;
  };

  std::map<std::pair<std::string, std::string>, Row> rows_;  ///< By category and name.
  std::string remarks_;
};

}  // namespace koine::detail::trace
