// Koine beside a program's own CUDA or HIP calls, which are looked up in the driver that Koine has
// opened. The two drivers' functions differ only in name and in the type of an address.

#include <koine/interop/cuda.hpp>
#include <koine/interop/hip.hpp>

#include "interop_checks.hpp"
#include "support/os/shared_library.hpp"

namespace koine::deployment {
namespace {

template <class... Arguments>
void call_driver(const char* backend, const char* function, Arguments... arguments) {
  const os::SharedLibrary driver{"KOINE_NO_SUCH_VARIABLE", {backend_info(backend).library}};
  REQUIRE(driver.find<int(Arguments...)>(function)(arguments...) == 0);
}

/// Takes every path by which Koine calls a driver, and calls `check` after each.
void use_in_every_way(const Device& device, const std::function<void()>& check) {
  {
    const Queue queue{device};
    check();
    const Kernel doubling = doubling_kernel(device);
    check();
    const Buffer<int> buffer{queue, {1, 2}};
    const PinnedBuffer<int> pinned{device, 2};
    check();
    queue.launch(doubling, {2}, buffer);
    check();
    queue.fill(buffer.slice(1), 7);
    queue.record().wait();
    check();
    CHECK(queue.read(buffer) == std::vector{2, 7});
    check();
  }
  device.trim();
  check();
}

/// The program has made `queue`'s stream, and `memory`, of three ints that are 5.
template <class Adopt>
void check_adopts(const Queue& queue, int* memory, const Adopt& buffer_from) {
  auto owner = std::make_shared<int>();
  const std::weak_ptr<int> watch = owner;
  {
    const Buffer<int> buffer = buffer_from(memory + 1, 2, std::exchange(owner, nullptr));
    const Kernel wide =
        Program::from_source(queue.device(), "kernel void k(global int2 *p) {}").kernel("k");
    testing::check_error(Error::Code::invalid_argument, {"aligned"},
                         [&] { queue.launch(wide, {1}, buffer); });
    queue.launch(doubling_kernel(queue.device()), {2}, buffer);
    CHECK_FALSE(watch.expired());
  }
  CHECK(queue.read(buffer_from(memory, 3, nullptr)) == std::vector{5, 10, 10});
  queue.device().trim();
  CHECK(watch.expired());
}

/// The driver's names for what `check_exchanges_events` calls.
struct EventCalls {
  const char *backend, *create, *record, *make_wait, *destroy;
};

/// `own` is on a stream of the program's, which only the driver's events order against a queue.
template <class Stream, class NativeEvent>
void check_exchanges_events(const EventCalls& calls, const Queue& own, Stream* stream,
                            NativeEvent* (*event_of)(const Event&),
                            Event (*event_from)(const Device&, NativeEvent*)) {
  const Device device = own.device();
  const Kernel doubling = doubling_kernel(device);
  const Queue queue{device};
  const Buffer<int> buffer{queue, {1}};
  for (const int value : {3, 5}) {
    queue.call([] { std::this_thread::sleep_for(std::chrono::milliseconds{20}); });
    queue.fill(buffer, value);
    const Event filled = queue.record(Timing::off);
    call_driver(calls.backend, calls.make_wait, stream, event_of(filled), 0U);
    own.launch(doubling, {1}, buffer);

    NativeEvent* native = nullptr;
    call_driver(calls.backend, calls.create, &native, 0U);
    call_driver(calls.backend, calls.record, native, stream);
    const Event doubled = event_from(device, native);
    call_driver(calls.backend, calls.destroy, native);
    queue.wait_for(doubled);
    CHECK(queue.read(buffer)[0] == 2 * value);
    CHECK(doubled.is_complete());
  }
  testing::check_error(Error::Code::invalid_argument, {"Signal"},
                       [&] { event_of(Signal{}.event()); });
  testing::check_error(Error::Code::invalid_argument, {"null"},
                       [&] { event_from(device, nullptr); });
}

}  // namespace

TEST_SUITE("cuda") {
  TEST_CASE("CUDA works on Koine's stream and buffers, and Koine on CUDA's") {
    const Device device = Device::select("cuda");
    CUctx_st* primary = nullptr;
    call_driver("cuda", "cuDevicePrimaryCtxRetain", &primary, cuda::ordinal_of(device));
    CHECK(cuda::context_of(device) == primary);
    call_driver("cuda", "cuCtxSetCurrent", primary);

    const Queue queue{device};
    check_shares_in_order(queue, [&](const Buffer<int>& buffer, int value) {
      call_driver("cuda", "cuMemsetD32Async", cuda::pointer_of(buffer), value, buffer.size(),
                  cuda::stream_of(queue));
    });

    CUstream_st* stream = nullptr;
    int* memory = nullptr;
    call_driver("cuda", "cuStreamCreate", &stream, 1U);
    call_driver("cuda", "cuMemAlloc_v2", &memory, 3 * sizeof(int));
    call_driver("cuda", "cuMemsetD32Async", memory, 5, std::size_t{3}, stream);
    check_adopts(cuda::queue_from(device, stream), memory,
                 [&](int* start, int count, const auto& owner) {
                   return cuda::buffer_from(device, start, count, owner);
                 });
    check_exchanges_events(
        {"cuda", "cuEventCreate", "cuEventRecord", "cuStreamWaitEvent", "cuEventDestroy_v2"},
        cuda::queue_from(device, stream), stream, cuda::event_of, cuda::event_from);
    // Both are still the program's.
    call_driver("cuda", "cuMemFree_v2", memory);
    call_driver("cuda", "cuStreamDestroy_v2", stream);
  }

  TEST_CASE("the caller's context is left as it was") {
    const std::vector<Device> devices = Device::all("cuda");
    CUctx_st* callers = nullptr;
    SUBCASE("none") {}
    SUBCASE("another") {
      if (devices.size() > 1) {
        callers = cuda::context_of(devices.back());
      } else {
        call_driver("cuda", "cuCtxCreate_v2", &callers, 0U, 0);
      }
    }
    call_driver("cuda", "cuCtxSetCurrent", callers);
    use_in_every_way(devices.at(0), [&] {
      CUctx_st* current = nullptr;
      call_driver("cuda", "cuCtxGetCurrent", &current);
      CHECK(current == callers);
    });
  }
}

TEST_SUITE("hip") {
  TEST_CASE("HIP works on Koine's stream and buffers, and Koine on HIP's") {
    const Device device = Device::select("hip");
    call_driver("hip", "hipSetDevice", hip::ordinal_of(device));
    const Queue queue{device};
    check_shares_in_order(queue, [&](const Buffer<int>& buffer, int value) {
      call_driver("hip", "hipMemsetD32Async", hip::pointer_of(buffer), value, buffer.size(),
                  hip::stream_of(queue));
    });

    ihipStream_t* stream = nullptr;
    int* memory = nullptr;
    call_driver("hip", "hipStreamCreateWithFlags", &stream, 1U);
    call_driver("hip", "hipMalloc", &memory, 3 * sizeof(int));
    call_driver("hip", "hipMemsetD32Async", memory, 5, std::size_t{3}, stream);
    check_adopts(hip::queue_from(device, stream), memory,
                 [&](int* start, int count, const auto& owner) {
                   return hip::buffer_from(device, start, count, owner);
                 });
    check_exchanges_events({"hip", "hipEventCreateWithFlags", "hipEventRecord",
                            "hipStreamWaitEvent", "hipEventDestroy"},
                           hip::queue_from(device, stream), stream, hip::event_of, hip::event_from);
    call_driver("hip", "hipFree", memory);
    call_driver("hip", "hipStreamDestroy", stream);
  }

  TEST_CASE("the caller's device is left as it was") {
    const std::vector<Device> devices = Device::all("hip");
    const int callers = hip::ordinal_of(devices.back());
    call_driver("hip", "hipSetDevice", callers);
    use_in_every_way(devices.at(0), [&] {
      int current = -1;
      call_driver("hip", "hipGetDevice", &current);
      CHECK(current == callers);
    });
  }
}

// It needs two GPUs.
TEST_SUITE("emulated") {
  TEST_CASE("local-rank gives each rank of every launcher its own GPU") {
    const auto chosen = [] { return Device::select("", "Local-Rank").info().index; };
    CHECK(chosen() == 0);
    for (const char* name : {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "SLURM_LOCALID"}) {
      for (const std::uint32_t rank : {0U, 1U, 2U, 3U}) {
        const Variable variable{name, std::to_string(rank)};
        CHECK(chosen() == rank % 2);
      }
      const Variable variable{name, "-1"};
      testing::check_error(Error::Code::invalid_argument, {name}, chosen);
    }
    const Variable daemon{"SLURM_LOCALID", "0"};
    const Variable rank{"MPI_LOCALRANKID", "1"};
    CHECK(chosen() == 1);
  }
}

}  // namespace koine::deployment
