#include "support/os/helper.hpp"

#include <poll.h>
#include <sys/wait.h>

#include <csignal>
#include <mutex>
#include <thread>

#include "support/formatted.hpp"
#include "support/os/files.hpp"
#include "support/os/fork.hpp"
#include "support/os/posix/child.hpp"
#include "support/os/posix/helper_order.hpp"
#include "support/os/posix/particulars.hpp"

namespace koine::os {
namespace {

/// What a new process would take from this one, and a running one cannot be told.
std::string circumstances_of(const std::string& program) {
  std::string text = formatted("{} {} {}", file_identity(program), ::geteuid(), ::getegid());
  for (char** variable = environment_entries(); variable != nullptr && *variable != nullptr;
       ++variable) {
    text.append(1, '\0').append(*variable);
  }
  return text;
}

bool has_hung_up(const Descriptor& connection) {
  pollfd state{connection.get(), 0, 0};
  return ::poll(&state, 1, 0) > 0;
}

bool send_order(const Descriptor& connection, const HelperOrder& order) {
  OrderMessage message{order};
  while (::sendmsg(connection.get(), message.header(), MSG_NOSIGNAL) < 0) {
    if (errno == EPIPE || errno == ECONNRESET) return false;
    if (errno != EINTR) throw_errno("cannot reach the helper program");
  }
  return true;
}

}  // namespace

struct Helper::State {
  std::string program;
  std::string circumstances = circumstances_of(program);
  Birthplace birthplace;
  Connection orders;
  Connection errors;

  std::mutex mutex;
  pid_t starter = 0;  ///< The child that leaves the helper behind; 0 once it has been reaped.
  ProcessResult start;
};

Helper::Helper(std::span<const std::string> command) : state_{new State{command[0]}} {
  const int errors = state_->errors.theirs.get();
  state_->starter = spawn(command, Child::helper, {state_->orders.theirs.get(), errors, errors});
  state_->orders.theirs = Descriptor{};
  state_->errors.theirs = Descriptor{};
}

Helper::~Helper() {
  // A child of `fork` may have closed the descriptors, and be using their numbers for others.
  if (state_->birthplace.is_inherited()) {
    [[maybe_unused]] const State* left = state_.release();
    return;
  }
  // Such a child has copies of them, which would keep them open.
  ::shutdown(state_->orders.ours.get(), SHUT_RDWR);
  if (await_detachment({})) return;
  ::kill(-state_->starter, SIGKILL);
  reap(state_->starter, 0);
}

bool Helper::await_detachment(std::chrono::milliseconds patience) {
  constexpr std::chrono::microseconds least_pause{200};
  const std::lock_guard lock{state_->mutex};
  for (std::chrono::microseconds waited{}; state_->starter != 0;) {
    if (const auto status = reap(state_->starter, WNOHANG)) {
      note_ending(*status, state_->start);
      state_->starter = 0;
      if (*status != 0) ::shutdown(state_->orders.ours.get(), SHUT_RDWR);
      break;
    }
    if (waited >= patience) return false;
    const auto pause = std::max(least_pause, waited / 16);
    std::this_thread::sleep_for(pause);
    waited += pause;
  }
  return true;
}

bool Helper::is_outdated() const {
  return state_->birthplace.is_inherited() ||
         state_->circumstances != circumstances_of(state_->program);
}

std::optional<ProcessResult> Helper::ask(std::string_view request,
                                         std::chrono::milliseconds patience) {
  if (!await_detachment(patience)) return ProcessResult{.timed_out = true};
  Streams streams;
  Connection ending;
  Descriptor folder = open_folder(".");
  if (!folder.is_open()) folder = open_folder("/");
  const Descriptor& orders = state_->orders.ours;
  if (!send_order(orders, {streams.their_ends(), folder.get(), ending.theirs.get()})) return {};
  streams.close_their_ends();
  ending.theirs = Descriptor{};

  ProcessResult result;
  std::string status;
  // An answer is complete before its worker has ended, which takes a while longer.
  while (streams.has_output() || result.output.empty()) {
    if (streams.waited() >= patience) {
      result.timed_out = true;
      ::shutdown(ending.ours.get(), SHUT_RDWR);
      return result;
    }
    if (streams.exchange(request, result, status.empty())) continue;
    if (status.size() == sizeof(int)) {
      int number = 0;
      std::memcpy(&number, status.data(), sizeof number);
      note_ending(number, result);
      break;
    }
    const bool is_gone = has_hung_up(orders);
    drain(ending.ours, status);
    if (status.empty() && (is_gone || !ending.ours.is_open())) return {};
  }
  return result;
}

ProcessResult Helper::last_words() {
  const std::lock_guard lock{state_->mutex};
  drain(state_->errors.ours, state_->start.errors);
  return state_->start;
}

}  // namespace koine::os
