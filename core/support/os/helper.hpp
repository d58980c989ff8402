#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "support/os/process.hpp"

namespace koine::os {

/// A running program that has called `serve_requests`. It answers each request in a new process, so
/// requests run side by side and none can harm another. Any thread may ask.
///
/// It ends once this object is gone, or when it has been idle for a while.
class Helper {
 public:
  /// Starts the program `command[0]`, and does not wait for it. Throws `std::system_error`.
  explicit Helper(std::span<const std::string> command);
  ~Helper();

  /// The program leaves this process's children as soon as it runs, so that the host's own calls of
  /// `wait` never meet it. This waits for that, and gives false if `patience` ends first.
  bool await_detachment(std::chrono::milliseconds patience);

  /// Whether a new helper would be any different: another file, environment or user, or this is a
  /// child of `fork`.
  bool is_outdated() const;

  /// What the worker for this request wrote and, if that is nothing, how it ended. It works in the
  /// present folder, and is killed after `patience`. Empty if the helper itself has ended.
  std::optional<ProcessResult> ask(std::string_view request, std::chrono::milliseconds patience);

  /// What is known of why it has ended.
  ProcessResult last_words();

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace koine::os
