#include "support/os/posix/child.hpp"

#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <vector>

#include "support/os/posix/particulars.hpp"

namespace koine::os {
namespace {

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

}  // namespace

Connection::Connection() {
  auto ends = socket_pair();
  ours = std::move(ends[0]);
  theirs = std::move(ends[1]);
}

std::array<int, 3> Streams::their_ends() const {
  return {all_[0].theirs.get(), all_[1].theirs.get(), all_[2].theirs.get()};
}

void Streams::close_their_ends() {
  for (Connection& stream : all_) stream.theirs = Descriptor{};
}

bool Streams::exchange(std::string_view& input, ProcessResult& result, bool may_wait) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds slice{20};
  auto& [in, out, errors] = all_;
  std::array ready{pollfd{in.ours.get(), POLLOUT, 0}, pollfd{out.ours.get(), POLLIN, 0},
                   pollfd{errors.ours.get(), POLLIN, 0}};
  const auto before = Clock::now();
  int count = 0;
  do {
    count = ::poll(ready.data(), ready.size(), may_wait ? static_cast<int>(slice.count()) : 0);
  } while (count < 0 && errno == EINTR && !may_wait);
  waited_ += std::min<Clock::duration>(Clock::now() - before, 10 * slice);
  if (count <= 0) return false;
  if (ready[0].revents != 0) feed(in.ours, input);
  if (ready[1].revents != 0) drain(out.ours, result.output);
  if (ready[2].revents != 0) drain(errors.ours, result.errors);
  return true;
}

void drain(Descriptor& stream, std::string& text) {
  constexpr std::size_t block = 16384;
  const std::size_t used = text.size();
  text.resize(used + block);
  const ssize_t got = ::recv(stream.get(), text.data() + used, block, MSG_DONTWAIT);
  if (got == 0 || (got < 0 && !should_retry())) stream = Descriptor{};
  text.resize(got > 0 ? used + static_cast<std::size_t>(got) : used);
}

pid_t spawn(std::span<const std::string> command, Child kind, std::array<int, 3> streams) {
  std::vector<char*> words;
  for (const std::string& word : command) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < 3; ++i) ::posix_spawn_file_actions_adddup2(&actions, streams[i], i);
  // The child's limits work through signals, whatever the calling thread blocks or ignores.
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  sigset_t none;
  sigset_t all;
  sigemptyset(&none);
  sigfillset(&all);
  ::posix_spawnattr_setsigmask(&attributes, kind == Child::helper ? &all : &none);
  ::posix_spawnattr_setsigdefault(&attributes, &all);
  const int own_group = kind == Child::helper ? POSIX_SPAWN_SETPGROUP : 0;
  ::posix_spawnattr_setflags(
      &attributes, static_cast<short>(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | own_group));

  pid_t child = 0;
  const int failure =
      ::posix_spawnp(&child, words[0], &actions, &attributes, words.data(), environment_entries());
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) {
    throw std::system_error{failure, std::generic_category(), "cannot start " + command[0]};
  }
  return child;
}

std::optional<int> reap(pid_t child, int flags) {
  int status = 0;
  pid_t ended = 0;
  while ((ended = ::waitpid(child, &status, flags)) < 0 && errno == EINTR) {
  }
  return ended != 0 ? std::optional{status} : std::nullopt;
}

void note_ending(int status, ProcessResult& result) {
  if (WIFSIGNALED(status)) result.signal = WTERMSIG(status);
  if (WIFEXITED(status)) result.exit_status = WEXITSTATUS(status);
}

}  // namespace koine::os
