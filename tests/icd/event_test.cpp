#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <future>

#include "rig.hpp"

namespace koine::testing {
namespace {

struct EventRig : Rig {
  cl_mem cell = buffer({0});
  cl_event gate = make(clCreateUserEvent, context);

  cl_event set_cell(cl_command_queue on, int value, const std::vector<cl_event>& waits = {}) {
    cl_event event = nullptr;
    OK(clEnqueueFillBuffer(on, cell, &value, 4, 0, 4, waits.size(),
                           waits.empty() ? nullptr : waits.data(), &event));
    own(event);
    return event;
  }
};

TEST_CASE_FIXTURE(EventRig, "a user event holds back commands, on other queues too") {
  cl_command_queue other = make(clCreateCommandQueue, context, device, 0);
  CHECK(status_of(gate) == CL_SUBMITTED);
  CHECK(ask<cl_command_queue>(clGetEventInfo, gate, CL_EVENT_COMMAND_QUEUE) == nullptr);
  CHECK(ask<cl_uint>(clGetEventInfo, gate, CL_EVENT_COMMAND_TYPE) == CL_COMMAND_USER);
  cl_event first = set_cell(other, 1, {gate});
  CHECK(read(cell) == Ints{0});
  cl_event second = set_cell(queue, 2, {first});
  cl_kernel add = with(kernel(add_source), cell, 5);
  run(add, 1);
  with(add, cell, 1000);
  CHECK(status_of(second) > CL_RUNNING);
  CHECK(ask<cl_uint>(clGetEventInfo, second, CL_EVENT_COMMAND_TYPE) == CL_COMMAND_FILL_BUFFER);

  auto setter = std::async(std::launch::async, clSetUserEventStatus, gate, CL_COMPLETE);
  CHECK(read(cell) == Ints{7});
  OK(setter.get());
  CHECK(status_of(first) == CL_COMPLETE);
  GIVES(CL_INVALID_OPERATION, clSetUserEventStatus(gate, CL_COMPLETE));
  GIVES(CL_INVALID_EVENT, clSetUserEventStatus(first, CL_COMPLETE));
}

TEST_CASE_FIXTURE(EventRig, "commands that wait for a failed event never run") {
  cl_event first = set_cell(queue, 1, {gate});
  cl_event second = set_cell(queue, 2, {first});
  cl_int seen = 0;
  OK(clSetEventCallback(
      second, CL_COMPLETE,
      [](cl_event, cl_int status, void* to) { *static_cast<cl_int*>(to) = status; }, &seen));
  GIVES(CL_INVALID_VALUE, clSetUserEventStatus(gate, CL_RUNNING));
  OK(clSetUserEventStatus(gate, -42));
  GIVES(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, clWaitForEvents(1, &second));
  CHECK(status_of(gate) == -42);
  CHECK(status_of(first) < 0);
  CHECK(seen < 0);
  int value = 3;
  GIVES(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
        clEnqueueWriteBuffer(queue, cell, CL_TRUE, 0, 4, &value, 1, &gate, nullptr));
  CHECK(read(cell) == Ints{0});
}

TEST_CASE_FIXTURE(EventRig, "out of order, commands overtake a held one, but not a barrier") {
  cl_command_queue loose =
      make(clCreateCommandQueue, context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  set_cell(loose, 1, {gate});
  cl_event marker = nullptr;
  OK(clEnqueueMarkerWithWaitList(loose, 0, nullptr, &marker));
  own(marker);
  cl_event free = set_cell(loose, 2);
  OK(clWaitForEvents(1, &free));
  CHECK(status_of(marker) > CL_RUNNING);
  OK(clEnqueueBarrierWithWaitList(loose, ALONE));
  set_cell(loose, 3);
  OK(clFlush(loose));
  CHECK(read(cell) == Ints{2});
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  OK(clFinish(loose));
  CHECK(status_of(marker) == CL_COMPLETE);
  CHECK(read(cell) == Ints{3});
}

// Were each of them to visit all held commands, that would be billions of visits.
TEST_CASE_FIXTURE(EventRig, "out of order, 60,000 user events each release their own command") {
  constexpr std::size_t count = 60'000;
  cl_command_queue loose =
      make(clCreateCommandQueue, context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  std::vector<cl_event> gates(count);
  std::vector<cl_event> markers(count);
  for (std::size_t i = 0; i < count; ++i) {
    gates[i] = make(clCreateUserEvent, context);
    OK(clEnqueueMarkerWithWaitList(loose, 1, &gates[i], &markers[i]));
    own(markers[i]);
  }
  cl_event after_all = nullptr;
  OK(clEnqueueMarkerWithWaitList(loose, 0, nullptr, &after_all));
  own(after_all);
  // They fail, so that no driver has work to do.
  for (std::size_t i = count; i-- > 1;) OK(clSetUserEventStatus(gates[i], -1));
  CHECK(status_of(markers[1]) < 0);
  CHECK(status_of(markers[0]) == CL_QUEUED);
  CHECK(status_of(after_all) == CL_QUEUED);
  OK(clSetUserEventStatus(gates[0], CL_COMPLETE));
  OK(clWaitForEvents(1, markers.data()));
  OK(clFinish(loose));
}

TEST_CASE_FIXTURE(EventRig, "one user event releases a long chain that alternates between queues") {
  const std::array queues{queue, make(clCreateCommandQueue, context, device, 0)};
  cl_event last = gate;
  for (int i = 1; i <= 2000; ++i) last = set_cell(queues.at(i % 2), i, {last});
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  CHECK(read(cell) == Ints{2000});
}

TEST_CASE_FIXTURE(EventRig, "a child of fork may release its parent's objects, but not use them") {
  cl_event held = set_cell(queue, 1, {gate});
  const pid_t child = ::fork();
  if (child == 0) {
    ::alarm(120);
    ::close(STDERR_FILENO);
    cl_int status = CL_SUCCESS;
    clCreateCommandQueue(clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr), device, 0,
                         &status);
    const bool is_refused = status != CL_SUCCESS && clFinish(queue) == CL_INVALID_COMMAND_QUEUE &&
                            clWaitForEvents(1, &held) == CL_INVALID_EVENT;
    const bool is_released =
        clReleaseEvent(held) == CL_SUCCESS && clReleaseCommandQueue(queue) == CL_SUCCESS &&
        clReleaseMemObject(cell) == CL_SUCCESS && clReleaseContext(context) == CL_SUCCESS;
    ::_exit(is_refused && is_released ? 0 : 1);
  }
  int status = 1;
  ::waitpid(child, &status, 0);
  CHECK(status == 0);
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  CHECK(read(cell) == Ints{1});
}

TEST_CASE_FIXTURE(
    EventRig, "shared virtual memory is filled, copied and mapped beside another queue's kernel") {
  auto* shared = static_cast<int*>(clSVMAlloc(context, CL_MEM_READ_WRITE, 2 * sizeof(int), 0));
  REQUIRE(shared != nullptr);
  cl_command_queue other = make(clCreateCommandQueue, context, device, 0);
  run(with(kernel(add_source), cell, 5), 1);
  const int seven = 7;
  OK(clEnqueueSVMMemFill(other, shared, &seven, sizeof seven, sizeof seven, ALONE));
  OK(clEnqueueSVMMemcpy(other, CL_FALSE, shared + 1, shared, sizeof seven, ALONE));
  OK(clEnqueueSVMMap(other, CL_TRUE, CL_MAP_READ, shared, 2 * sizeof(int), ALONE));
  CHECK(Ints(shared, shared + 2) == Ints{7, 7});
  OK(clEnqueueSVMUnmap(other, shared, ALONE));
  OK(clFinish(other));
  CHECK(read(cell) == Ints{5});
  clSVMFree(context, shared);
}

TEST_CASE_FIXTURE(EventRig, "callbacks come once each, with nobody waiting, and may enqueue") {
  struct Seen {
    EventRig& rig;
    cl_event next;
    std::atomic<int> sum = 0;
  } seen{*this, make(clCreateUserEvent, context)};
  const auto note = [](cl_event, cl_int status, void* data) {
    auto& [rig, next, sum] = *static_cast<Seen*>(data);
    const int so_far = sum += 1 << 4 * status;
    if (so_far != 0x111) return;
    const int nine = 9;
    clEnqueueFillBuffer(rig.queue, rig.cell, &nine, 4, 0, 4, ALONE);
    clSetUserEventStatus(next, CL_COMPLETE);
  };
  cl_event event = set_cell(queue, 1, {gate});
  for (const cl_int status : {CL_COMPLETE, CL_RUNNING, CL_SUBMITTED}) {
    OK(clSetEventCallback(event, status, note, &seen));
  }
  GIVES(CL_INVALID_VALUE, clSetEventCallback(event, CL_QUEUED, note, &seen));
  GIVES(CL_INVALID_VALUE, clSetEventCallback(event, CL_COMPLETE, nullptr, nullptr));
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  OK(clFlush(queue));
  OK(clWaitForEvents(1, &seen.next));
  CHECK(read(cell) == Ints{9});
  OK(clSetEventCallback(event, CL_COMPLETE, note, &seen));
  CHECK(seen.sum == 0x112);
}

TEST_CASE_FIXTURE(EventRig, "an event completes by polling alone, and orders another queue") {
  cl_event polled = set_cell(queue, 1);
  OK(clFlush(queue));
  while (status_of(polled) > CL_COMPLETE) std::this_thread::yield();
  cl_command_queue other = make(clCreateCommandQueue, context, device, 0);
  cl_kernel add = with(kernel(add_source), cell, 1);
  cl_event last = nullptr;
  for (int i = 0; i < 100; ++i) {
    cl_event before = last;
    OK(clEnqueueTask(i % 2 == 0 ? other : queue, add, i > 0, i > 0 ? &before : nullptr, &last));
    own(last);
  }
  CHECK(read(cell) == Ints{101});
  CHECK(status_of(last) == CL_COMPLETE);
}

TEST_CASE_FIXTURE(EventRig, "wait lists are checked") {
  Rig stranger;
  cl_event foreign = stranger.make(clCreateUserEvent, stranger.context);
  const std::array<cl_event, 3> mixed{gate, foreign, nullptr};
  GIVES(CL_INVALID_EVENT_WAIT_LIST, clEnqueueMarkerWithWaitList(queue, 1, nullptr, nullptr));
  GIVES(CL_INVALID_EVENT_WAIT_LIST, clEnqueueMarkerWithWaitList(queue, 0, &gate, nullptr));
  GIVES(CL_INVALID_EVENT_WAIT_LIST, clEnqueueBarrierWithWaitList(queue, 1, &mixed[2], nullptr));
  GIVES(CL_INVALID_CONTEXT, clEnqueueBarrierWithWaitList(queue, 1, &foreign, nullptr));
  GIVES(CL_INVALID_CONTEXT, clWaitForEvents(2, mixed.data()));
  GIVES(CL_INVALID_VALUE, clEnqueueMarker(queue, nullptr));
  GIVES(CL_INVALID_VALUE, clEnqueueWaitForEvents(queue, 0, nullptr));
  GIVES(CL_INVALID_EVENT, clEnqueueWaitForEvents(queue, 1, &mixed[2]));
}

TEST_CASE_FIXTURE(EventRig,
                  "a released queue, kernel and buffer last until their commands are done") {
  cl_command_queue brief = clCreateCommandQueue(context, device, 0, nullptr);
  int value = 6;
  cl_mem from = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4, &value, nullptr);
  std::promise<void> gone;
  OK(clSetMemObjectDestructorCallback(
      from, [](cl_mem, void* to) { static_cast<std::promise<void>*>(to)->set_value(); }, &gone));
  cl_kernel add = with(clCreateKernel(build(add_source), "k", nullptr), from, 1);
  cl_event done = nullptr;
  OK(clEnqueueWaitForEvents(brief, 1, &gate));
  OK(clEnqueueTask(brief, add, ALONE));
  OK(clEnqueueBarrier(brief));
  OK(clEnqueueCopyBuffer(brief, from, cell, 0, 0, 4, ALONE));
  OK(clEnqueueMarker(brief, &done));
  own(done);
  OK(clReleaseKernel(add));
  OK(clReleaseMemObject(from));
  OK(clReleaseCommandQueue(brief));
  auto farewell = gone.get_future();
  CHECK((farewell.wait_for(std::chrono::seconds{0}) == std::future_status::timeout));
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  OK(clWaitForEvents(1, &done));
  farewell.get();
  CHECK(read(cell) == Ints{7});
}

TEST_CASE_FIXTURE(EventRig, "profiling times are in order") {
  cl_command_queue timed = make(clCreateCommandQueue, context, device, CL_QUEUE_PROFILING_ENABLE);
  const std::array events{set_cell(timed, 1, {gate}), set_cell(timed, 2)};
  cl_event untimed = set_cell(queue, 3);
  GIVES(CL_PROFILING_INFO_NOT_AVAILABLE,
        clGetEventProfilingInfo(events[0], CL_PROFILING_COMMAND_END, ALONE));
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  OK(clFinish(timed));
  OK(clFinish(queue));
  const auto time = [](cl_event event, cl_uint name) {
    return ask<cl_ulong>(clGetEventProfilingInfo, event, name);
  };
  for (cl_event event : events) {
    for (cl_uint name = CL_PROFILING_COMMAND_QUEUED; name < CL_PROFILING_COMMAND_COMPLETE; ++name) {
      CHECK(time(event, name) <= time(event, name + 1));
    }
  }
  CHECK(time(events[0], CL_PROFILING_COMMAND_END) <= time(events[1], CL_PROFILING_COMMAND_START));
  for (cl_event event : {untimed, gate}) {
    GIVES(CL_PROFILING_INFO_NOT_AVAILABLE,
          clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, ALONE));
  }
  GIVES(CL_INVALID_VALUE, clGetEventProfilingInfo(events[0], 0, ALONE));
  cl_ulong on_device = 0;
  cl_ulong on_host = 0;
  OK(clGetDeviceAndHostTimer(device, &on_device, &on_host));
  CHECK(on_device >= time(events[0], CL_PROFILING_COMMAND_QUEUED));
  GIVES(CL_INVALID_VALUE, clGetHostTimer(device, nullptr));
}

TEST_CASE_FIXTURE(EventRig, "threads share a queue, a program and a buffer") {
  constexpr int threads = 4;
  constexpr int rounds = 50;
  cl_program program = build(add_source);
  const auto work = [&] {
    cl_int failures = 0;
    for (int round = 0; round < rounds; ++round) {
      cl_kernel add = clCreateKernel(program, "k", nullptr);
      cl_event hold = clCreateUserEvent(context, nullptr);
      cl_event done = nullptr;
      const int one = 1;
      failures |= clSetKernelArg(add, 0, sizeof(cl_mem), static_cast<void*>(&cell));
      failures |= clSetKernelArg(add, 1, sizeof one, &one);
      failures |= clEnqueueTask(queue, add, round % 2, round % 2 == 1 ? &hold : nullptr, &done);
      failures |= clSetUserEventStatus(hold, CL_COMPLETE);
      failures |= round % 5 == 0 ? clWaitForEvents(1, &done) : round % 7 == 0 ? clFinish(queue) : 0;
      failures |= clReleaseEvent(done) | clReleaseEvent(hold) | clReleaseKernel(add);
    }
    return failures;
  };
  std::array<std::future<cl_int>, threads> workers;
  for (auto& worker : workers) worker = std::async(std::launch::async, work);
  for (auto& worker : workers) GIVES(CL_SUCCESS, worker.get());
  CHECK(read(cell) == Ints{threads * rounds});
}

}  // namespace
}  // namespace koine::testing
