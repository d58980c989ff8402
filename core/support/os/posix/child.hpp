#pragma once

// Starting a child and talking to it. For this folder's source files only.

#include <sys/types.h>

#include <array>
#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "support/os/posix/descriptor.hpp"
#include "support/os/process.hpp"

namespace koine::os {

/// Sockets rather than pipes, since writing to the pipe of a dead child would raise SIGPIPE.
struct Connection {
  Connection();

  Descriptor ours;
  Descriptor theirs;
};

/// A child's standard input, output and error.
class Streams {
 public:
  std::array<int, 3> their_ends() const;
  void close_their_ends();

  /// Waits a short while for a stream, then sends what it can of `input` and adds what has come to
  /// `result`. Gives false if no stream was ready.
  bool exchange(std::string_view& input, ProcessResult& result, bool may_wait);
  bool has_output() const { return all_[1].ours.is_open(); }
  bool has_errors() const { return all_[2].ours.is_open(); }

  /// The time that `exchange` has waited, less any that this process spent stopped.
  std::chrono::nanoseconds waited() const { return waited_; }

 private:
  std::array<Connection, 3> all_;
  std::chrono::nanoseconds waited_{};
};

/// Adds what has come to `text`, without waiting, and closes a stream that has ended.
void drain(Descriptor& stream, std::string& text);

enum class Child : bool {
  ordinary,
  /// It gets a process group of its own, out of the terminal's reach, and starts with all signals
  /// blocked.
  helper,
};

pid_t spawn(std::span<const std::string> command, Child kind, std::array<int, 3> streams);

/// The child's status once it has ended, which is 0 if the program has reaped it itself.
std::optional<int> reap(pid_t child, int flags);

void note_ending(int status, ProcessResult& result);

}  // namespace koine::os
