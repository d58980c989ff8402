#include "driver/grid.hpp"

#include <algorithm>
#include <array>
#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <csignal>
#include <deque>
#include <span>

#include "driver/division.hpp"

namespace koine::emulator {
namespace {

namespace context = boost::context;

constexpr std::size_t stack_size = 1 << 20;

struct Thread {
  enum class State : unsigned char { ready, at_barrier, at_exchange, finished, faulted };

  context::fiber fiber;
  context::fiber scheduler;
  const void* outermost_frame = nullptr;

  Triple index{};
  State state = State::finished;
  Word awaited_lanes = 0;
  std::vector<const void*> place;  ///< Return addresses, the kernel's first.
  Word offered = 0;
  Exchange received{};

  void suspend(State why) {
    state = why;
    scheduler = std::move(scheduler).resume();
  }
};

using State = Thread::State;

struct Running {
  const Launch* launch = nullptr;
  const Surroundings* surroundings = nullptr;
  Thread* thread = nullptr;
};

Running running;
thread_local bool is_in_kernel = false;

/// Fibers are kept from launch to launch. They are never destroyed, since a kernel's frames cannot
/// be unwound; after a fault the whole pool is abandoned.
std::deque<Thread>* pool = nullptr;

Thread& pooled_thread(std::size_t number) {
  if (pool == nullptr) pool = new std::deque<Thread>;
  if (number < pool->size()) return (*pool)[number];
  Thread& thread = pool->emplace_back();
  thread.fiber = {std::allocator_arg, context::protected_fixedsize_stack{stack_size},
                  [&thread](context::fiber&& scheduler) -> context::fiber {
                    thread.scheduler = std::move(scheduler);
                    thread.outermost_frame = __builtin_frame_address(0);
                    for (;;) {
                      running.launch->entry_point->run(running.launch->arguments.data());
                      thread.suspend(State::finished);
                    }
                  }};
  return thread;
}

Exchange exchange(Word lanes, Word value) {
  struct Frame {
    const Frame* caller;
    const void* return_address;
  };
  Thread& thread = *running.thread;
  thread.awaited_lanes = lanes;
  thread.offered = value;
  thread.place.clear();
  for (const auto* frame = static_cast<const Frame*>(__builtin_frame_address(0));
       lanes == 0 && frame != thread.outermost_frame; frame = frame->caller) {
    thread.place.push_back(frame->return_address);
  }
  std::ranges::reverse(thread.place);
  thread.suspend(State::at_exchange);
  return thread.received;
}

Space space_of(const void* address) {
  if (address >= __builtin_frame_address(0) && address < running.thread->outermost_frame)
    return Space::thread;
  return address == nullptr || running.surroundings->memory.holds(address) ? Space::global
                                                                           : Space::shared;
}

bool is_across_bus(const void* address) {
  return running.surroundings->loses_atomics &&
         running.surroundings->memory.is_shared_with_host(address);
}

void sample(Word texture, const float* at, float* channels) {
  const auto found = running.surroundings->sample(texture, {at[0], at[1], at[2]});
  if (!found) running.thread->suspend(State::faulted);
  std::ranges::copy(*found, channels);
}

class Warp {
 public:
  explicit Warp(std::span<Thread* const> lanes) : lanes_{lanes} {}

  /// Runs each ready lane until it waits, then completes an exchange. False if nothing moved.
  bool advance() {
    const Word ready = lanes_where([](const Thread& lane) { return lane.state == State::ready; });
    for (Thread* lane : lanes_) {
      if (lane->state == State::ready) resume(*lane);
    }
    return complete_named_exchange() || ready != 0 || complete_earliest_exchange();
  }

 private:
  static void resume(Thread& thread) {
    running.thread = &thread;
    running.launch->processor->thread = thread.index;
    is_in_kernel = true;
    thread.fiber = std::move(thread.fiber).resume();
    is_in_kernel = false;
    require(thread.state != State::faulted, Status::illegal_address);
  }

  template <class Predicate>
  Word lanes_where(Predicate predicate) const {
    Word found = 0;
    for (unsigned lane = 0; lane < lanes_.size(); ++lane)
      found |= Word{predicate(*lanes_[lane])} << lane;
    return found;
  }

  bool complete_named_exchange() {
    const Word alive =
        lanes_where([](const Thread& lane) { return lane.state != State::finished; });
    for (const Thread* first : lanes_) {
      if (first->state != State::at_exchange || first->awaited_lanes == 0) continue;
      const Word arrived = lanes_where([&](const Thread& lane) {
        return lane.state == State::at_exchange && lane.awaited_lanes == first->awaited_lanes;
      });
      if (arrived == (first->awaited_lanes & alive)) return complete(arrived);
    }
    return false;
  }

  /// Lanes that have parted meet again because those earliest in the program go first.
  bool complete_earliest_exchange() {
    const auto is_unnamed = [](const Thread& lane) {
      return lane.state == State::at_exchange && lane.awaited_lanes == 0;
    };
    const Thread* earliest = nullptr;
    for (const Thread* lane : lanes_) {
      if (is_unnamed(*lane) && (earliest == nullptr || lane->place < earliest->place))
        earliest = lane;
    }
    return earliest != nullptr && complete(lanes_where([&](const Thread& lane) {
             return is_unnamed(lane) && lane.place == earliest->place;
           }));
  }

  bool complete(Word lanes) {
    for (unsigned lane = 0; lane < lanes_.size(); ++lane) {
      if ((lanes >> lane & 1) == 0) continue;
      values_[lane] = lanes_[lane]->offered;
      lanes_[lane]->received = {lanes, lane, values_.data()};
      lanes_[lane]->state = State::ready;
    }
    return true;
  }

  std::span<Thread* const> lanes_;
  std::array<Word, 64> values_{};
};

void run_block(std::span<Thread* const> threads, std::span<Warp> warps) {
  for (Thread* thread : threads) thread->state = State::ready;
  for (bool is_busy = true; is_busy;) {
    is_busy = false;
    for (Warp& warp : warps) is_busy |= warp.advance();
    if (is_busy) continue;
    // As on the hardware, a barrier does not wait for threads that have ended.
    for (Thread* thread : threads) {
      require(thread->state != State::at_exchange, Status::launch_failed);
      if (thread->state != State::at_barrier) continue;
      thread->state = State::ready;
      is_busy = true;
    }
  }
}

/// While it lives, a fault in a kernel ends that thread instead of the process.
class FaultTrap {
 public:
  FaultTrap() {
    struct sigaction action{};
    action.sa_flags = SA_NODEFER | SA_SIGINFO;
    action.sa_sigaction = [](int signal, siginfo_t*, void* context) {
      if (is_in_kernel && signal == SIGFPE)
        return skip_division(*static_cast<ucontext_t*>(context));
      if (is_in_kernel) running.thread->suspend(State::faulted);
      std::signal(signal, SIG_DFL);
    };
    for (std::size_t i = 0; i < signals.size(); ++i) ::sigaction(signals[i], &action, &saved_[i]);
  }
  FaultTrap(const FaultTrap&) = delete;
  ~FaultTrap() {
    for (std::size_t i = 0; i < signals.size(); ++i) ::sigaction(signals[i], &saved_[i], nullptr);
  }

 private:
  static constexpr std::array signals{SIGSEGV, SIGBUS, SIGFPE, SIGILL};
  std::array<struct sigaction, signals.size()> saved_{};
};

template <class Visitor>
void for_each_index(Triple size, Visitor visit) {
  for (unsigned z = 0; z < size.z; ++z) {
    for (unsigned y = 0; y < size.y; ++y) {
      for (unsigned x = 0; x < size.x; ++x) visit(Triple{x, y, z});
    }
  }
}

}  // namespace

Status run_grid(const Launch& launch, const Surroundings& surroundings) {
  running = {&launch, &surroundings};
  *launch.processor = {
      .block_size = launch.block_size,
      .grid_size = launch.grid_size,
      .barrier = [] { running.thread->suspend(State::at_barrier); },
      .pause = [] { running.thread->suspend(State::ready); },
      .exchange = exchange,
      .space_of = space_of,
      .is_across_bus = is_across_bus,
      .sample = sample,
  };

  std::vector<Thread*> threads;
  for_each_index(launch.block_size, [&](Triple index) {
    threads.emplace_back(&pooled_thread(threads.size()))->index = index;
  });
  std::vector<Warp> warps;
  for (std::size_t first = 0; first < threads.size(); first += launch.warp_size) {
    warps.emplace_back(std::span{threads}.subspan(
        first, std::min<std::size_t>(launch.warp_size, threads.size() - first)));
  }

  const FaultTrap trap;
  try {
    for_each_index(launch.grid_size, [&](Triple block) {
      launch.processor->block = block;
      run_block(threads, warps);
    });
  } catch (const Status failure) {
    pool = nullptr;
    return failure;
  }
  return Status::success;
}

}  // namespace koine::emulator
