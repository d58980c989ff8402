#include "support/os/process.hpp"

#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <optional>
#include <vector>

#include "support/formatted.hpp"
#include "support/os/descriptor.hpp"

namespace koine::os {
namespace {

/// Standard input, output and error.
using Streams = std::array<Descriptor, 3>;

/// Starts the child and gives our ends of its streams. They are sockets, since writing to the pipe
/// of a dead child would raise SIGPIPE.
pid_t spawn(std::span<const std::string> command, Child kind, Streams& ours) {
  Streams theirs;
  for (std::size_t i = 0; i < ours.size(); ++i) {
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
      throw_errno("cannot start " + command[0]);
    }
    ours[i] = Descriptor{ends[0]};
    theirs[i] = Descriptor{ends[1]};
  }
  std::vector<char*> words;
  for (const std::string& word : command) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < 3; ++i) ::posix_spawn_file_actions_adddup2(&actions, theirs[i].get(), i);
  // The child's limits work through signals, whatever the calling thread blocks or ignores.
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  sigset_t none;
  sigset_t all;
  ::sigemptyset(&none);
  ::sigfillset(&all);
  ::posix_spawnattr_setsigmask(&attributes, kind == Child::helper ? &all : &none);
  ::posix_spawnattr_setsigdefault(&attributes, &all);
  const int own_group = kind == Child::helper ? POSIX_SPAWN_SETPGROUP : 0;
  ::posix_spawnattr_setflags(
      &attributes, static_cast<short>(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | own_group));

  pid_t child = 0;
  const int failure =
      ::posix_spawnp(&child, words[0], &actions, &attributes, words.data(), environ);
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) {
    throw std::system_error{failure, std::generic_category(), "cannot start " + command[0]};
  }
  return child;
}

bool should_retry() { return errno == EINTR || errno == EAGAIN; }

void feed(Descriptor& stream, std::string_view& input) {
  const ssize_t sent =
      ::send(stream.get(), input.data(), input.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
  if (sent > 0) input.remove_prefix(static_cast<std::size_t>(sent));
  if (input.empty() || (sent < 0 && !should_retry())) {
    ::shutdown(stream.get(), SHUT_WR);
    stream = Descriptor{};
  }
}

void drain(Descriptor& stream, std::string& text) {
  constexpr std::size_t block = 16384;
  const std::size_t used = text.size();
  text.resize(used + block);
  const ssize_t got = ::recv(stream.get(), text.data() + used, block, MSG_DONTWAIT);
  if (got == 0 || (got < 0 && !should_retry())) stream = Descriptor{};
  text.resize(got > 0 ? used + static_cast<std::size_t>(got) : used);
}

/// The child's status once it has ended, which is 0 if the program has reaped it itself.
std::optional<int> reap(pid_t child, int flags) {
  int status = 0;
  pid_t ended = 0;
  while ((ended = ::waitpid(child, &status, flags)) < 0 && errno == EINTR) {
  }
  return ended != 0 ? std::optional{status} : std::nullopt;
}

}  // namespace

std::string ProcessResult::ending() const {
  if (timed_out) return "ran out of time";
  if (signal != 0) return formatted("was ended by signal {} ({})", signal, ::strsignal(signal));
  return formatted("exited with status {}", exit_status);
}

ProcessResult run_process(std::span<const std::string> command, std::string_view input,
                          std::chrono::milliseconds patience, Child kind) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds slice{20};
  Streams streams;
  const pid_t child = spawn(command, kind, streams);

  ProcessResult result;
  std::optional<int> status;
  // The child's ends of the streams may outlive it, in a process that another thread has forked
  // meanwhile. So they are read only until it has ended and they are empty.
  for (Clock::duration left = patience; streams[1].is_open() || streams[2].is_open();) {
    if (left <= Clock::duration::zero() && !status) {
      result.timed_out = true;
      ::kill(kind == Child::helper ? -child : child, SIGKILL);
      break;
    }
    std::array ready{pollfd{streams[0].get(), POLLOUT, 0}, pollfd{streams[1].get(), POLLIN, 0},
                     pollfd{streams[2].get(), POLLIN, 0}};
    const auto before = Clock::now();
    const int count =
        ::poll(ready.data(), ready.size(), status ? 0 : static_cast<int>(slice.count()));
    left -= std::min<Clock::duration>(Clock::now() - before, 10 * slice);
    if (count == 0 && status) break;
    if (count <= 0) {
      if (!status) status = reap(child, WNOHANG);
      continue;
    }
    if (ready[0].revents != 0) feed(streams[0], input);
    if (ready[1].revents != 0) drain(streams[1], result.output);
    if (ready[2].revents != 0) drain(streams[2], result.errors);
  }

  streams = {};
  const int ending = status ? *status : reap(child, 0).value_or(0);
  if (WIFSIGNALED(ending)) result.signal = WTERMSIG(ending);
  if (WIFEXITED(ending)) result.exit_status = WEXITSTATUS(ending);
  return result;
}

}  // namespace koine::os
