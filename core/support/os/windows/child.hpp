#pragma once

// Starting a child and talking to it. For this folder's source files only.

#include <array>
#include <chrono>
#include <span>
#include <string>

#include "support/os/process.hpp"
#include "support/os/windows/win32.hpp"

namespace koine::os {

/// A process in a job object of its own, which kills it once this is gone, however this process
/// ends.
class Job {
 public:
  enum class Kind : bool {
    /// What it starts is free to live on.
    ordinary,
    /// What it starts ends with it. It has no console, so Ctrl+C does not reach it, and a crash
    /// brings up no dialog.
    helper,
  };

  /// The process inherits nothing but these three handles, its standard streams, which may be null.
  /// Throws `std::system_error`.
  Job(std::span<const std::string> command, Kind kind, const std::array<HANDLE, 3>& streams);

  HANDLE process() const { return process_.get(); }

  /// Waits for the process to end.
  DWORD await_status() const;
  void kill() const;

 private:
  Handle job_;
  Handle process_;
};

/// One of a child's standard streams. Our end never blocks.
class Pipe {
 public:
  enum class Direction : bool { to_child, from_child };

  explicit Pipe(Direction direction);
  Pipe(const Pipe&) = delete;
  ~Pipe() { close(); }

  HANDLE their_end() const { return theirs_.get(); }
  void close_their_end() { theirs_ = Handle{}; }

  bool is_open() const { return ours_.is_open(); }
  /// It is set when `send` or `receive` has something to do.
  HANDLE event() const { return event_.get(); }

  /// Drops from `rest` what has been sent, and begins to send more. Closes the pipe after the last.
  void send(std::string_view& rest);
  /// Adds what has come to `text`, and asks for more. Closes a pipe that has ended.
  void receive(std::string& text);
  void close();

 private:
  /// The bytes that the last transfer has moved. Closes the pipe if it failed.
  DWORD finish_transfer();
  void note_start(BOOL result);

  Handle ours_;
  Handle theirs_;
  Handle event_;
  OVERLAPPED transfer_{};
  bool is_transferring_ = false;
  std::array<char, 1U << 14> block_;
};

/// A job whose standard streams lead here.
class Child {
 public:
  Child(std::span<const std::string> command, Job::Kind kind);

  /// Sends `input` and collects what it writes until it ends. It is killed after `patience`.
  ProcessResult run(std::string_view input, std::chrono::milliseconds patience);

 private:
  Pipe input_{Pipe::Direction::to_child};
  Pipe output_{Pipe::Direction::from_child};
  Pipe errors_{Pipe::Direction::from_child};
  Job job_;
};

}  // namespace koine::os
