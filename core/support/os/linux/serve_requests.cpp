#include "support/os/serve_requests.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <map>
#include <vector>

#include "support/os/posix/descriptor.hpp"
#include "support/os/posix/helper_order.hpp"

namespace koine::os {
namespace {

pid_t process_at_other_end() {
  ucred peer{};
  socklen_t size = sizeof peer;
  if (::getsockopt(STDIN_FILENO, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0) {
    throw_errno("its input comes from no host");
  }
  return peer.pid;
}

void detach_from_host() {
  // The host's files and pipes must close when the host closes them.
  ::closefrom(STDERR_FILENO + 1);
  const pid_t helper = ::fork();
  if (helper < 0) throw_errno("cannot start a process");
  if (helper > 0) ::_exit(0);
}

/// Leaves only SIGCHLD blocked, and gives a descriptor that tells of it.
Descriptor settle_signals() {
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTSTP, SIGUSR1, SIGUSR2}) {
    std::signal(signal, SIG_IGN);
  }
  // A write past the limit on a file's size then fails, and can be explained.
  std::signal(SIGXFSZ, SIG_IGN);
  // Those that came before it had left the host's process group were pending for the process that
  // has ended, and are gone with it.
  sigset_t children;
  ::sigemptyset(&children);
  ::sigaddset(&children, SIGCHLD);
  ::pthread_sigmask(SIG_SETMASK, &children, nullptr);
  return Descriptor{::signalfd(-1, &children, SFD_NONBLOCK | SFD_CLOEXEC)};
}

class Server {
 public:
  explicit Server(pid_t host) : host_{host} {}

  /// Returns only in a worker.
  void run(std::chrono::milliseconds idle_limit) {
    using Clock = std::chrono::steady_clock;
    // A broken connection tells of the host's end at once, unless a child of the host has a copy.
    constexpr int milliseconds_between_looks = 100;
    for (auto last_busy = Clock::now(); ::kill(host_, 0) == 0 || errno != ESRCH;) {
      std::vector<pollfd> ready{{STDIN_FILENO, POLLIN, 0}, {child_signals_.get(), POLLIN, 0}};
      for (const auto& [worker, ending] : workers_) ready.push_back({ending.get(), 0, 0});
      ::poll(ready.data(), ready.size(), milliseconds_between_looks);
      if (!workers_.empty()) last_busy = Clock::now();

      auto state = ready.begin() + 2;
      for (auto& [worker, ending] : workers_) {
        if (state++->revents == 0) continue;
        ::kill(-worker, SIGKILL);
        ending = Descriptor{};
      }
      if (ready[1].revents != 0) report_endings();
      if (ready[0].revents == 0) {
        if (Clock::now() - last_busy > idle_limit) break;
        continue;
      }
      OrderMessage message;
      if (::recvmsg(STDIN_FILENO, message.header(), 0) <= 0 || !message.is_whole()) break;
      if (start_worker(message.order())) return;
    }
    for (const auto& [worker, ending] : workers_) ::kill(-worker, SIGKILL);
    ::shutdown(STDIN_FILENO, SHUT_RDWR);  // Others may have copies of this end too.
    ::_exit(0);
  }

 private:
  /// Gives true in the worker. Each leads a process group, with whatever it starts.
  bool start_worker(const HelperOrder& order) {
    const std::array streams{Descriptor{order.streams[0]}, Descriptor{order.streams[1]},
                             Descriptor{order.streams[2]}};
    const Descriptor folder{order.folder};
    Descriptor ending{order.ending};
    const pid_t helper = ::getpid();
    const pid_t worker = ::fork();
    if (worker < 0) throw_errno("cannot start a process");
    ::setpgid(worker, worker);
    if (worker > 0) {
      workers_.emplace(worker, std::move(ending));
      return false;
    }
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (::getppid() != helper) ::_exit(1);
    for (int i = 0; i < 3; ++i) ::dup2(streams[i].get(), i);
    // A folder that cannot be entered has no files to read either.
    [[maybe_unused]] const int status = ::fchdir(folder.get());
    sigset_t none;
    ::sigemptyset(&none);
    ::pthread_sigmask(SIG_SETMASK, &none, nullptr);
    return true;
  }

  void report_endings() {
    for (signalfd_siginfo signal{}; ::read(child_signals_.get(), &signal, sizeof signal) > 0;) {
    }
    int status = 0;
    for (pid_t worker = 0; (worker = ::waitpid(-1, &status, WNOHANG)) > 0;) {
      if (const auto ended = workers_.extract(worker)) {
        ::send(ended.mapped().get(), &status, sizeof status, MSG_NOSIGNAL);
      }
    }
  }

  pid_t host_;
  Descriptor child_signals_ = settle_signals();
  std::map<pid_t, Descriptor> workers_;  ///< Each with its `HelperOrder::ending`.
};

}  // namespace

void serve_requests(const std::function<void()>& prepare, std::chrono::milliseconds idle_limit) {
  const pid_t host = process_at_other_end();
  detach_from_host();
  Server server{host};
  prepare();
  // It must not keep a disk busy that the host has left.
  [[maybe_unused]] const int status = ::chdir("/");
  server.run(idle_limit);
}

}  // namespace koine::os
