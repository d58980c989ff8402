// Koine beside a program's own OpenCL calls.

#include <CL/cl.h>

#include <koine/interop/cuda.hpp>
#include <koine/interop/opencl.hpp>

#include "interop_checks.hpp"

namespace koine::deployment {
namespace {

void fill_natively(cl_command_queue queue, opencl::Memory memory, std::size_t count, int value) {
  REQUIRE(clEnqueueFillBuffer(queue, memory.handle, &value, sizeof value,
                              memory.offset * sizeof value, count * sizeof value, 0, nullptr,
                              nullptr) == CL_SUCCESS);
}

}  // namespace

TEST_SUITE("opencl") {
  TEST_CASE("OpenCL works on Koine's queue and buffers, in order") {
    const Queue queue{Device::select("opencl")};
    check_shares_in_order(queue, [&](const Buffer<int>& buffer, int value) {
      fill_natively(opencl::queue_of(queue), opencl::memory_of(buffer), buffer.size(), value);
    });
    CHECK(opencl::queue_from(opencl::queue_of(queue)).device() == queue.device());
    testing::check_error(Error::Code::invalid_argument, {"no cuda handles"},
                         [&] { cuda::stream_of(queue); });
  }

  TEST_CASE("a wait covers the program's own work, and a shared buffer's memory is not reused") {
    const Queue queue{Device::select("opencl")};
    cl_command_queue native = opencl::queue_of(queue);
    queue.wait();
    cl_event gate = clCreateUserEvent(opencl::context_of(queue.device()), nullptr);
    cl_event filled = nullptr;
    const int late = 1;
    clEnqueueFillBuffer(native, opencl::memory_of(Buffer<int>{queue, 4}).handle, &late, sizeof late,
                        0, 4 * sizeof late, 1, &gate, &filled);
    const Queue other{queue.device()};
    const Buffer<int> next{other, {2, 2, 2, 2}};
    const std::jthread opener{[gate] {
      std::this_thread::sleep_for(std::chrono::milliseconds{50});
      clSetUserEventStatus(gate, CL_COMPLETE);
    }};
    queue.wait();
    cl_int state = CL_QUEUED;
    clGetEventInfo(filled, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, nullptr);
    CHECK(state == CL_COMPLETE);
    CHECK(other.read(next) == std::vector{2, 2, 2, 2});
  }

  TEST_CASE("events order OpenCL's queue after Koine's, and Koine's after OpenCL's") {
    const Device device = Device::select("opencl");
    const Queue queue{device};
    cl_context context = opencl::context_of(device);
    cl_command_queue native = clCreateCommandQueue(context, opencl::id_of(device), 0, nullptr);
    const Buffer<int> source{queue, {1}}, target{queue, {0}};
    queue.call([] { std::this_thread::sleep_for(std::chrono::milliseconds{20}); });
    queue.fill(source, 3);
    const Event filled = queue.record(Timing::off);

    const std::array waits{opencl::event_of(filled), clCreateUserEvent(context, nullptr)};
    cl_event native_copy = nullptr;
    REQUIRE(clEnqueueCopyBuffer(native, opencl::memory_of(source).handle,
                                opencl::memory_of(target).handle, 0, 0, sizeof(int), 2,
                                waits.data(), &native_copy) == CL_SUCCESS);
    const Event copied = opencl::event_from(device, native_copy);
    clReleaseEvent(native_copy);
    const Signal called;
    copied.on_complete([called] { called.set(); });
    queue.wait_for(copied);
    queue.launch(doubling_kernel(device), {1}, target);
    CHECK_FALSE(copied.is_complete());
    CHECK_FALSE(called.event().is_complete());
    clSetUserEventStatus(waits[1], CL_COMPLETE);
    CHECK(queue.read(target)[0] == 6);
    called.event().wait();
    clReleaseEvent(waits[1]);
    clReleaseCommandQueue(native);

    cl_device_id id = opencl::id_of(device);
    cl_context other = clCreateContext(nullptr, 1, &id, nullptr, nullptr, nullptr);
    cl_event foreign = clCreateUserEvent(other, nullptr);
    testing::check_error(Error::Code::invalid_argument, {"another context"},
                         [&] { opencl::event_from(device, foreign); });
    clSetUserEventStatus(foreign, CL_COMPLETE);
    clReleaseEvent(foreign);
    clReleaseContext(other);
  }

  TEST_CASE("Koine works on a program's own context, queue and buffer") {
    const Device own = Device::select("opencl");
    cl_device_id id = opencl::id_of(own);
    cl_context context = clCreateContext(nullptr, 1, &id, nullptr, nullptr, nullptr);
    cl_command_queue native = clCreateCommandQueue(context, id, 0, nullptr);
    cl_mem memory = clCreateBuffer(context, CL_MEM_READ_WRITE, 3 * sizeof(int), nullptr, nullptr);
    fill_natively(native, {memory}, 3, 5);

    const Queue queue = opencl::queue_from(native);
    CHECK(queue.device() == opencl::device_from(context, id));
    CHECK(queue.device() != own);
    const Buffer<int> buffer = opencl::buffer_from<int>(queue.device(), memory);
    testing::check_error(Error::Code::invalid_argument, {"another context"},
                         [&] { opencl::buffer_from<int>(own, memory); });
    // Koine has references of its own.
    clReleaseMemObject(memory);
    clReleaseCommandQueue(native);
    queue.launch(doubling_kernel(queue.device()), {2}, buffer.slice(1));
    CHECK(queue.read(buffer) == std::vector{5, 10, 10});

    cl_command_queue unordered =
        clCreateCommandQueue(context, id, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, nullptr);
    testing::check_error(Error::Code::invalid_argument, {"in order"},
                         [&] { opencl::queue_from(unordered); });
    clReleaseCommandQueue(unordered);
    clReleaseContext(context);
  }
}

}  // namespace koine::deployment
