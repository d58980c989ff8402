// How processes that use a device end. Each test forks one, so this process starts no driver.

#include <cfenv>
#include <clocale>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <koine/interop/cuda.hpp>
#include <koine/koine.hpp>
#include <thread>

#include "child.hpp"
#include "support/os/process.hpp"
#include "support/os/shared_library.hpp"

namespace koine::testing {
namespace {

Program ending_program(const Device& device) {
  return Program::from_source(device, R"(
    kernel void bump(global int* p) { ++*p; }
    kernel void say(float2 x) { printf("%.2v2hlf %.1e", x, x.x); })");
}

std::string errors_of(const std::function<int()>& main) {
  const ChildProcess process{main};
  const int status = process.wait();
  CHECK_MESSAGE(status == 0, process.errors());
  return process.errors();
}

std::size_t times_in(const std::string& text, const std::string& words) {
  const std::size_t at = text.find(words);
  return at == text.npos ? 0 : 1 + times_in(text.substr(at + 1), words);
}

void fail_later(const Queue& queue, const char* message) {
  queue.call([message] { throw std::runtime_error{message}; });
}

/// One of everything, with work that has not ended.
struct Busy {
  Device device = Device::select();
  Queue queue{device};
  Program program = ending_program(device);
  Kernel bump = program.kernel("bump");
  Buffer<int> count{queue, {0}};
  Mapping<int> mapping = queue.map(Buffer<int>{queue, 1});
  PinnedBuffer<int> pinned{device, 1};
  SharedBuffer<int> shared{device, 1};
  Pipe<int> pipe{queue, 1};
  Graph graph{device};
  Signal gate;
  std::optional<Event> end;

  Busy() {
    graph.launch(bump, {1}, count);
    queue.run(graph);
    queue.wait_for(gate.event());
    queue.launch(bump, {1}, count);
    end = queue.record();
  }
};

/// Gives 0 if each use is refused.
int use_inherited(const Busy& busy) {
  const std::function<void()> uses[]{[&] { busy.queue.wait(); },
                                     [&] { busy.queue.launch(busy.bump, {1}, busy.count); },
                                     [&] { busy.queue.read(busy.count); },
                                     [&] { busy.queue.read(busy.pipe); },
                                     [&] { busy.queue.run(busy.graph); },
                                     [&] { busy.end->wait(); },
                                     [&] { busy.end->is_complete(); },
                                     [&] { busy.end->on_complete([] {}); },
                                     [&] { (void)busy.queue.capture([] {}); },
                                     [&] { busy.gate.event().wait(); },
                                     [&] { busy.program.binary(); },
                                     [&] { busy.device.trim(); },
                                     [&] { Queue{Device::select()}.wait(); },
                                     [&] { Buffer<int>(busy.device, 1).size(); },
                                     [&] { SharedBuffer<int>(busy.device, 1).size(); },
                                     [&] { ending_program(busy.device); }};
  for (const auto& use : uses) {
    try {
      use();
      std::fprintf(stderr, "use %td is accepted\n", &use - uses);
      return 1;
    } catch (const Error& error) {
      if (error.code() != Error::Code::no_device || times_in(error.what(), "fork") == 0) throw;
    }
  }
  return 0;
}

}  // namespace

TEST_SUITE("ending") {
  TEST_CASE("a child of fork is refused its parent's objects, drops them and exits") {
    CHECK(errors_of([] {
            std::optional<Busy> busy{std::in_place};
            const std::jthread waiter{[&] { busy->end->wait(); }};
            const ChildProcess idle{[] { return 0; }};
            const ChildProcess user{[&] {
              const int status = use_inherited(*busy);
              busy.reset();
              return status;
            }};
            const int status = idle.wait() + user.wait();
            std::fputs((idle.errors() + user.errors()).c_str(), stderr);
            busy->gate.set();
            return busy->queue.read(busy->count)[0] == 2 ? status : 1;
          }) == "");
  }

  TEST_CASE("a failure is printed once if nothing waits for it, and else not at all") {
    const std::string errors = errors_of([] {
      const Device device = Device::select();
      {
        const Queue dropped{device};
        for (const char* message : {"dropped", "dropped", "another"}) fail_later(dropped, message);
      }

      const Queue waited{device};
      fail_later(waited, "thrown");
      try {
        waited.wait();
        return 1;
      } catch (const std::runtime_error&) {
        static const Queue& lasting = *new Queue{device};
        fail_later(lasting, "at exit");
      }

      static const Queue& held = *new Queue{device};
      static const Signal& never = *new Signal;
      fail_later(held, "before a signal");
      held.wait_for(never.event());
      return 0;
    });
    INFO(errors);
    for (const char* message : {"dropped", "another", "at exit", "before a signal"}) {
      CHECK(times_in(errors, message) == 1);
    }
    CHECK(times_in(errors, "thrown") == 0);
  }

  TEST_CASE("events' functions are called before the process ends, but cannot keep it alive") {
    const std::string errors = errors_of([] {
      const Queue queue{Device::select()};
      queue.record().on_complete([] { throw std::runtime_error{"thrown"}; });
      queue.record().on_complete([] {
        static const Signal& never = *new Signal;
        std::fputs("called", stderr);
        never.event().wait();
      });
      return 0;
    });
    CHECK(errors == "koine: work that nothing waited for has failed: thrown\ncalled");
  }

  TEST_CASE("printf ignores the program's locale and rounding") {
    const TemporaryFolder folder;
    const os::ProcessResult made =
        os::run_process(std::vector<std::string>{"localedef", "-i", "de_DE", "-f", "ISO-8859-1",
                                                 folder.path() + "/de"},
                        "", std::chrono::minutes{5});
    REQUIRE_MESSAGE(made.exit_status == 0, "the package locales is needed: ", made.errors);
    CHECK(errors_of([&] {
            const Queue queue{Device::select()};
            const Kernel say = ending_program(queue.device()).kernel("say");
            ::setenv("LOCPATH", folder.path().c_str(), 1);
            if (std::setlocale(LC_NUMERIC, "de") == nullptr) return 1;
            // The queue's thread starts with this one's rounding.
            std::fesetround(FE_UPWARD);
            std::string printed;
            queue.print_to([&](std::string_view text) { printed += text; });
            queue.launch(say, {1}, float2{1.0625F, 2.5F});
            queue.wait();
            std::fprintf(stderr, "%s; %.1f", printed.c_str(), 0.5);
            return 0;
          }) == "1.06,2.50 1.1e+00; 0,5");
  }
}

TEST_SUITE("ending.emulated") {
  TEST_CASE("a kernel's fault is printed once if nothing waits for it, and else not at all") {
    for (const bool waits : {false, true}) {
      const std::string errors = errors_of([waits] {
        const Queue queue{Device::select()};
        const Queue other{queue.device()};
        const Buffer<int> count{other, 1, 0};
        queue.launch(ending_program(queue.device()).kernel("bump"), {1}, nullptr);
        try {
          if (waits) queue.record().wait();
        } catch (const Error&) {
          return 0;
        }
        return waits ? 1 : 0;
      });
      CHECK_MESSAGE(times_in(errors, "faulted") == (waits ? 0 : 1), errors);
    }
  }
}

TEST_SUITE("ending.cuda") {
  TEST_CASE("without concurrent access, the emulator faults a host that touches managed memory") {
    for (const bool waits : {false, true}) {
      const ChildProcess process{[waits] {
        std::signal(SIGSEGV, [](int) { std::_Exit(SIGSEGV); });
        ::setenv("KOINE_EMULATOR_CONCURRENT_ACCESS", "0", 1);
        const Queue queue{Device::select()};
        const os::SharedLibrary driver{"KOINE_CUDA_LIBRARY", {}};
        auto* const context = cuda::context_of(queue.device());
        volatile int* managed = nullptr;
        driver.find<int(decltype(context))>("cuCtxSetCurrent")(context);
        driver.find<int(volatile int**, std::size_t, unsigned)>("cuMemAllocManaged")(&managed, 4,
                                                                                     1);
        *managed = 0;
        queue.launch(ending_program(queue.device()).kernel("bump"), {1}, Buffer<int>{queue, {0}});
        if (waits) queue.wait();
        return *managed;
      }};
      CHECK(process.wait() == (waits ? 0 : SIGSEGV));
    }
  }
}

}  // namespace koine::testing
