// koine-compiler beside its host. No test here starts a driver.

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <koine/koine.hpp>
#include <thread>

#include "child.hpp"
#include "support/formatted.hpp"
#include "support/os/process.hpp"

namespace koine::testing {
namespace {

void translate_anything(const std::string& text = "kernel void k(void) {}") {
  translate({{"k.cl", text}}, backend_names().front());
}

/// Kills a host whose helper waits for a request that never ends; gives whether the helper follows.
bool helper_follows_killed_host(bool has_worker) {
  const TemporaryFolder folder;
  const std::string request = folder.path() + "/request";
  REQUIRE(::mkfifo(request.c_str(), 0600) == 0);
  const std::string compiler =
      folder.write("compiler", formatted("#!/bin/sh\nexec '{}' <'{}'\n", KOINE_HELPER, request));
  std::filesystem::permissions(compiler, std::filesystem::perms::owner_all);
  std::array<int, 2> orders{};
  std::array<int, 2> answers{};
  REQUIRE((::pipe2(orders.data(), O_CLOEXEC) == 0 && ::pipe2(answers.data(), O_CLOEXEC) == 0));
  char word = 0;

  const ChildProcess host{[&] {
    ::close(orders[1]);
    ::setenv("KOINE_COMPILER", compiler.c_str(), 1);
    std::thread{[] { translate_anything(); }}.detach();
    if (::read(orders[0], &word, 1) != 1) return 1;
    // A worker has copies of the host's connections to the helper, until the test has ended.
    if ((!has_worker || ::fork() != 0) && ::write(answers[1], &word, 1) != 1) return 1;
    ::_exit(static_cast<int>(::read(orders[0], &word, 1)));
  }};
  // More than a pipe holds, so the helper has begun to read when this is written.
  const int stream = ::open(request.c_str(), O_WRONLY | O_CLOEXEC);
  const std::string start(1 << 20, ' ');
  REQUIRE(::write(stream, start.data(), start.size()) == std::ssize(start));
  REQUIRE((::write(orders[1], &word, 1) == 1 && ::read(answers[0], &word, 1) == 1));
  ::kill(host.id(), SIGKILL);
  host.wait();

  pollfd unread{stream, 0, 0};
  const bool has_ended = ::poll(&unread, 1, 60'000) == 1;
  for (const int end : {stream, orders[0], orders[1], answers[0], answers[1]}) ::close(end);
  return has_ended;
}

}  // namespace

TEST_SUITE("helper") {
  TEST_CASE("the helper ends with a host that is killed") {
    CHECK(helper_follows_killed_host(false));
    CHECK(helper_follows_killed_host(true));
  }

  TEST_CASE("signals to the host's process group leave its builds alone") {
    const ChildProcess host{[] {
      constexpr std::array signals{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGWINCH, SIGVTALRM};
      ::setpgid(0, 0);
      for (const int signal : signals) std::signal(signal, [](int) {});
      const std::jthread sender{[&](const std::stop_token& stop) {
        for (std::size_t i = 0; !stop.stop_requested(); ++i) {
          ::kill(0, signals[i % signals.size()]);
          std::this_thread::sleep_for(std::chrono::microseconds{100});
        }
      }};
      for (int build = 0; build < 20; ++build) translate_anything();
      return 0;
    }};
    const int status = host.wait();
    CHECK_MESSAGE(status == 0, host.errors());
  }

  TEST_CASE("a program's answer is not held up by others who have its streams") {
    const os::ProcessResult result =
        os::run_process(std::vector<std::string>{"sh", "-c", "sleep 100 & echo $!; exit 3"}, "",
                        std::chrono::seconds{60});
    ::kill(std::stoi(result.output), SIGKILL);
    CHECK_FALSE(result.timed_out);
    CHECK(result.exit_status == 3);
  }

  TEST_CASE("a host whose folder is deleted, and who ignores its children, can build") {
    const TemporaryFolder folder;
    folder.write("above.h", "kernel void k(void) {}");
    const ChildProcess host{[&] {
      std::signal(SIGCHLD, SIG_IGN);
      const std::string gone = folder.path() + "/gone";
      std::filesystem::create_directory(gone);
      std::filesystem::current_path(gone);
      std::filesystem::remove(gone);
      translate_anything(formatted("#include \"{}/above.h\"", folder.path()));
      for (const std::string& backend : backend_names()) {
        check({{"k.cl", "kernel void k(void) {} // " + gone}}, backend);
      }
      return 0;
    }};
    const int status = host.wait();
    CHECK_MESSAGE(status == 0, host.errors());
  }

  TEST_CASE("a folder for temporary files that is missing is named, if it matters") {
    for (const std::string& backend : backend_names()) {
      const ChildProcess host{[&] {
        ::setenv("KOINE_CACHE_MB", "0", 1);
        ::setenv("TMPDIR", "/nonexistent", 1);
        check({{"k.cl", "kernel void k(void) {}"}}, backend);
        return 0;
      }};
      const int status = host.wait();
      const std::string errors = host.errors();
      INFO(errors);
      CHECK((status == 0 ||
             errors.find("TMPDIR names: cannot write in /nonexistent") != errors.npos));
      CHECK(errors.find("bug") == errors.npos);
    }
  }
}

}  // namespace koine::testing
