// koine-compiler beside its host. No test here starts a driver.

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <future>
#include <koine/koine.hpp>
#include <sstream>
#include <thread>

#include "child.hpp"
#include "support/formatted.hpp"
#include "support/os/files.hpp"
#include "support/os/process.hpp"

namespace koine::testing {
namespace {

void translate_anything(const std::string& text = "kernel void k(void) {}") {
  translate({{"k.cl", text}}, backend_names().front());
}

/// Takes seconds to translate.
std::string long_source() {
  std::string text = "kernel void k(global float* a) { float x = a[0];\n";
  for (int i = 0; i < 100'000; ++i) text += "x = sin(x) * a[1] + cos(x);\n";
  return text + "*a = x; }";
}

/// Tells the helpers and workers of hosts that have called `mark` from all other processes.
class Helpers {
 public:
  void mark() const { ::setenv("KOINE_TEST_MARK", folder_.path().c_str(), 1); }

  std::vector<pid_t> running() const {
    std::vector<pid_t> found;
    for (const std::string& process : os::files_in("/proc")) {
      std::error_code other;
      if (!std::filesystem::equivalent(process + "/exe", KOINE_HELPER, other)) continue;
      std::ostringstream variables;
      variables << std::ifstream{process + "/environ"}.rdbuf();
      if (variables.str().find(folder_.path()) != std::string::npos)
        found.push_back(std::stoi(std::filesystem::path{process}.filename()));
    }
    return found;
  }

  /// Gives false if there are not so many within a minute.
  bool come_to(std::size_t count) const {
    for (int look = 0; look < 6000; ++look) {
      if (running().size() == count) return true;
      std::this_thread::sleep_for(std::chrono::milliseconds{10});
    }
    return false;
  }

  /// Once there is a helper with one worker.
  pid_t await_worker() const {
    for (;; std::this_thread::yield()) {
      for (const pid_t process : running()) {
        // The helper stays in the group of the process that the host started.
        if (::getpgid(process) == process && running().size() == 2) return process;
      }
    }
  }

 private:
  TemporaryFolder folder_;
};

/// Runs `main`, which has helpers of its own, in a child that must give 0.
void check_host(const std::function<bool(const Helpers&)>& main) {
  const Helpers helpers;
  const ChildProcess host{[&] {
    helpers.mark();
    return main(helpers) ? 0 : 1;
  }};
  const int status = host.wait();
  CHECK_MESSAGE(status == 0, host.errors());
  CHECK(helpers.come_to(0));
}

/// Kills a host whose helper has a worker that is stopped; gives whether both follow.
bool helper_follows_killed_host(bool has_child) {
  const Helpers helpers;
  std::array<int, 2> orders{};
  std::array<int, 2> answers{};
  REQUIRE((::pipe2(orders.data(), O_CLOEXEC) == 0 && ::pipe2(answers.data(), O_CLOEXEC) == 0));
  char word = 0;

  const ChildProcess host{[&] {
    ::close(orders[1]);
    helpers.mark();
    translate_anything();
    if (!helpers.come_to(1)) return 1;
    std::thread{[] { translate_anything(long_source()); }}.detach();
    ::kill(helpers.await_worker(), SIGSTOP);
    // A child has copies of the host's connections to the helper, until the test has ended.
    if ((!has_child || ::fork() != 0) && ::write(answers[1], &word, 1) != 1) return 1;
    ::_exit(static_cast<int>(::read(orders[0], &word, 1)));
  }};
  ::close(answers[1]);
  REQUIRE(::read(answers[0], &word, 1) == 1);
  CHECK(helpers.running().size() == 2);
  ::kill(host.id(), SIGKILL);
  host.wait();

  const bool have_ended = helpers.come_to(0);
  for (const int end : {orders[0], orders[1], answers[0]}) ::close(end);
  return have_ended;
}

}  // namespace

TEST_SUITE("helper") {
  TEST_CASE("the helper ends with a host that is killed") {
    CHECK(helper_follows_killed_host(false));
    CHECK(helper_follows_killed_host(true));
  }

  TEST_CASE("one helper serves many builds, ends when it is idle, and is then replaced") {
    check_host([](const Helpers& helpers) {
      translate_anything();
      if (!helpers.come_to(1)) return false;
      const std::vector<pid_t> first = helpers.running();
      for (int build = 0; build < 5; ++build) translate_anything();
      if (!helpers.come_to(1) || helpers.running() != first || !helpers.come_to(0)) return false;
      translate_anything();
      return helpers.come_to(1);
    });
  }

  TEST_CASE("a lost worker fails its own build, and a lost helper none") {
    check_host([](const Helpers& helpers) {
      translate_anything();
      if (!helpers.come_to(1)) return false;
      const pid_t helper = helpers.running().at(0);
      auto build = std::async(std::launch::async, [] { translate_anything(long_source()); });
      ::kill(helpers.await_worker(), SIGKILL);
      try {
        build.get();
        return false;
      } catch (const Error& error) {
        if (!std::string_view{error.what()}.starts_with("cannot build k.cl") ||
            std::string_view{error.what()}.find("signal 9") == std::string_view::npos) {
          throw;
        }
      }
      translate_anything();
      if (!helpers.come_to(1) || helpers.running().at(0) != helper) return false;
      ::kill(helper, SIGKILL);
      translate_anything();
      return true;
    });
  }

  TEST_CASE("the helper is no child of its host, and keeps none of the host's files open") {
    check_host([](const Helpers& helpers) {
      std::array<int, 2> ends{};
      if (::pipe(ends.data()) != 0) return false;
      translate_anything();
      ::close(ends[1]);
      pollfd closed{ends[0], POLLIN, 0};
      return ::poll(&closed, 1, 0) == 1 && ::waitpid(-1, nullptr, WNOHANG) < 0 && errno == ECHILD &&
             helpers.come_to(1);
    });
  }

  TEST_CASE("each build has the host's present folder and environment") {
    const TemporaryFolder folder;
    folder.write("one/n.h", "#define NAME first");
    folder.write("two/n.h", "#define NAME second");
    check_host([&](const Helpers&) {
      const auto name_in = [&](const char* place) {
        std::filesystem::current_path(folder.path() + place);
        return translate({{"k.cl", "#include \"n.h\"\nkernel void NAME(void) {}"}},
                         backend_names().front())
            .signatures.at(0)
            .name;
      };
      if (name_in("/one") != "first" || name_in("/two") != "second") return false;
      ::setenv("KOINE_COMPILER", "/bin/false", 1);
      try {
        translate_anything();
      } catch (const Error& error) {
        return std::string_view{error.what()}.find("status 1") != std::string_view::npos;
      }
      return false;
    });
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
