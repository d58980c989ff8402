#include <doctest/doctest.h>
#include <koine/koine.h>

#include <algorithm>
#include <array>
#include <koine/binary.hpp>
#include <memory>
#include <stdexcept>
#include <string>
#include <thread>
#include <utility>
#include <vector>

namespace {

// A program that was compiled against a release depends on these.
static_assert(sizeof(koine_device_info) == 96 && offsetof(koine_device_info, index) == 72);
static_assert(sizeof(koine_parameter) == 40 && offsetof(koine_parameter, kind) == 24);
static_assert(sizeof(koine_range) == 88 && offsetof(koine_range, offset) == 64);
static_assert(sizeof(koine_argument) == 64 && offsetof(koine_argument, buffer) == 24);

constexpr const char* source = R"(
  kernel void add(float a, global float* x) { x[get_global_id(0)] += a; }
  kernel void mix_in(int2 pair, uchar small, local float* room, global float* x) {
    room[get_local_id(0)] = pair.y + small;
    barrier(CLK_LOCAL_MEM_FENCE);
    x[get_global_id(0)] = room[0] + get_local_size(0);
  }
  kernel void say(int n) { printf("said %d\n", n); }
)";

void succeed(koine_status status) {
  REQUIRE_MESSAGE(status == KOINE_SUCCESS, koine_last_message());
}

void expect_failure(koine_status status, koine_status expected, const std::string& words) {
  CHECK(std::string{koine_status_name(status)} == koine_status_name(expected));
  CHECK_MESSAGE(std::string{koine_last_message()}.find(words) != std::string::npos,
                std::string{koine_last_message()});
}

template <class Handle>
using Owned = std::unique_ptr<Handle, void (*)(Handle*)>;

/// Calls a function whose last parameter takes a new handle.
template <class Handle, class Create, class... Arguments>
Owned<Handle> made(void (*release)(Handle*), Create create, Arguments... arguments) {
  Handle* handle = nullptr;
  succeed(create(arguments..., &handle));
  return {handle, release};
}

using Floats = std::array<float, 4>;

struct Rig {
  static koine_device* selected() {
    koine_device* device = nullptr;
    succeed(koine_device_select(nullptr, nullptr, &device));
    return device;
  }

  Owned<koine_kernel> kernel(const char* name) const {
    return made(koine_kernel_release, koine_kernel_create, program.get(), name);
  }

  koine_status launch(const koine_kernel* kernel, const std::vector<koine_argument>& arguments) {
    return koine_queue_launch(queue.get(), kernel, &range, arguments.data(), arguments.size());
  }

  Floats read() const {
    Floats values{};
    succeed(koine_queue_read(queue.get(), x.get(), 0, sizeof values, values.data()));
    return values;
  }

  koine_device* device = selected();
  Owned<koine_queue> queue = made(koine_queue_release, koine_queue_create, device);
  Owned<koine_program> program =
      made(koine_program_release, koine_program_from_source, device, source, nullptr);
  Owned<koine_kernel> add = kernel("add");
  Owned<koine_buffer> x = made(koine_buffer_release, koine_buffer_create, queue.get(), KOINE_FLOAT,
                               1U, 4U, Floats{1, 2, 3, 4}.data());
  koine_range range = koine_range_1d(4);
  std::vector<koine_argument> add_ten{koine_real_argument(10), koine_buffer_argument(x.get())};
};

}  // namespace

TEST_CASE_FIXTURE(Rig, "a device is listed and described") {
  koine_device_info info{.struct_size = sizeof info};
  succeed(koine_device_get_info(device, &info));
  CHECK(info.max_group_size >= 64);
  std::size_t count = 0;
  succeed(koine_device_list(info.backend, 0, nullptr, &count));
  std::vector<koine_device*> devices(count);
  succeed(koine_device_list(info.backend, count, devices.data(), &count));
  CHECK(std::ranges::count(devices, device) == 1);

  koine_device* none = device;
  expect_failure(koine_device_select(info.backend, "no such name", &none), KOINE_NO_DEVICE,
                 "no such name");
  CHECK(none == nullptr);
}

TEST_CASE_FIXTURE(Rig, "every kind of argument reaches its kernel") {
  const std::array pair{1, 20};
  range.global_size[0] = range.local_size[0] = range.offset[0] = 2;
  succeed(launch(kernel("mix_in").get(),
                 {koine_value_argument(KOINE_INT, 2, pair.data()), koine_integer_argument(5),
                  koine_local_argument(8), koine_buffer_argument(x.get())}));
  CHECK(read() == Floats{1, 2, 27, 27});
}

TEST_CASE_FIXTURE(Rig, "launches are checked") {
  const auto doubles =
      made(koine_buffer_release, koine_buffer_view, x.get(), 0U, KOINE_DOUBLE, 1U, 2U);
  expect_failure(launch(add.get(), {add_ten[0], koine_buffer_argument(doubles.get())}),
                 KOINE_INVALID_ARGUMENT, "'x'");
  expect_failure(launch(add.get(), {add_ten[0]}), KOINE_INVALID_ARGUMENT, "takes 2");
  expect_failure(launch(kernel("say").get(), {koine_integer_argument(1LL << 40)}),
                 KOINE_INVALID_ARGUMENT, "does not fit");
  expect_failure(launch(add.get(), {koine_argument_of_kind(99), add_ten[1]}),
                 KOINE_INVALID_ARGUMENT, "99");
  expect_failure(launch(nullptr, add_ten), KOINE_INVALID_ARGUMENT, "'kernel' is null");
  range.dimensions = 4;
  expect_failure(launch(add.get(), add_ten), KOINE_INVALID_ARGUMENT, "dimensions");
  CHECK(read() == Floats{1, 2, 3, 4});
}

TEST_CASE_FIXTURE(Rig, "a struct of a later release works until it uses a new member") {
  struct Later {
    koine_argument known;
    std::uint64_t added = 0;
  };
  std::array later{Later{add_ten[0]}, Later{add_ten[1]}};
  for (Later& argument : later) argument.known.struct_size = sizeof argument;
  const auto launch_later = [&] {
    return koine_queue_launch(queue.get(), add.get(), &range, &later[0].known, 2);
  };
  succeed(launch_later());
  CHECK(read() == Floats{11, 12, 13, 14});
  later[1].added = 1;
  expect_failure(launch_later(), KOINE_UNSUPPORTED, "members");
  later[0].known.struct_size = 0;
  expect_failure(launch_later(), KOINE_INVALID_ARGUMENT, "struct_size");

  struct {
    koine_parameter known{.struct_size = sizeof known + sizeof(std::uint64_t)};
    std::uint64_t added = 7;
  } parameter;
  succeed(koine_kernel_get_parameter(add.get(), 1, &parameter.known));
  CHECK(std::string{parameter.known.name} == "x");
  CHECK(parameter.known.kind == KOINE_PARAMETER_GLOBAL_POINTER);
  CHECK(parameter.known.type == KOINE_FLOAT);
  CHECK(parameter.added == 0);
}

TEST_CASE_FIXTURE(Rig, "programs come from text and binaries, and their errors have lines") {
  CHECK(std::string{koine_program_kernel_name(program.get(), 2)} == "say");
  CHECK(koine_program_kernel_name(program.get(), 3) == nullptr);
  CHECK(koine_kernel_parameter_count(add.get()) == 2);
  koine_program* broken = nullptr;
  expect_failure(koine_program_from_source(device, "\nkernel void k() { oops; }", "", &broken),
                 KOINE_INVALID_SOURCE, ":2:");
  expect_failure(koine_program_from_file(device, "absent.cl", nullptr, &broken), KOINE_FILE_ERROR,
                 "absent.cl");
  expect_failure(koine_program_from_binary(device, "abc", 3, nullptr, &broken),
                 KOINE_INVALID_BINARY, "");

  const auto binary =
      koine::Binary::compile({{"add.cl", source}}, {}, {}, koine::Keep::code_and_source);
  program = made(koine_program_release, koine_program_from_binary, device, binary.bytes().data(),
                 binary.bytes().size(), nullptr);
  succeed(launch(kernel("add").get(), add_ten));
  CHECK(read() == Floats{11, 12, 13, 14});
}

TEST_CASE_FIXTURE(Rig, "buffers are written, filled and copied, within their bounds") {
  const auto view = [&](std::uint64_t offset) {
    return made(koine_buffer_release, koine_buffer_view, x.get(), offset, KOINE_FLOAT, 0U, 1U);
  };
  const float seven = 7;
  const float nine = 9;
  succeed(koine_queue_fill(queue.get(), view(0).get(), &seven, sizeof seven));
  succeed(koine_queue_write(queue.get(), x.get(), 4, 4, &nine));
  succeed(koine_queue_copy(queue.get(), view(0).get(), view(12).get()));
  CHECK(read() == Floats{7, 9, 3, 7});

  float value = 0;
  succeed(koine_queue_write_async(queue.get(), x.get(), 8, 4, &nine));
  succeed(koine_queue_read_async(queue.get(), x.get(), 8, 4, &value));
  succeed(koine_queue_wait(queue.get()));
  CHECK(value == 9);
  expect_failure(koine_queue_read(queue.get(), x.get(), 16, 4, &value), KOINE_OUT_OF_RANGE,
                 "outside");
  koine_buffer* huge = nullptr;
  expect_failure(koine_buffer_create(queue.get(), KOINE_FLOAT, 4, UINT64_MAX, nullptr, &huge),
                 KOINE_OUT_OF_RANGE, "2^64");
}

TEST_CASE_FIXTURE(Rig, "events order queues and time work") {
  const auto start = made(koine_event_release, koine_queue_record, queue.get(), 1);
  succeed(launch(add.get(), add_ten));
  const auto end = made(koine_event_release, koine_queue_record, queue.get(), 1);
  const auto first = std::exchange(queue, made(koine_queue_release, koine_queue_create, device));
  succeed(koine_queue_wait_for(queue.get(), end.get()));
  CHECK(read() == Floats{11, 12, 13, 14});
  double seconds = -1;
  succeed(koine_event_seconds_between(start.get(), end.get(), &seconds));
  CHECK(seconds >= 0);
  std::int32_t is_complete = 0;
  succeed(koine_event_is_complete(end.get(), &is_complete));
  CHECK(is_complete == 1);
}

TEST_CASE_FIXTURE(Rig, "graphs are built, captured and changed") {
  const auto built = made(koine_graph_release, koine_graph_create, device);
  std::size_t step = 0;
  succeed(koine_graph_launch(built.get(), add.get(), &range, add_ten.data(), 2, &step));
  succeed(koine_queue_run(queue.get(), built.get()));

  const koine_work work = [](koine_queue*, void* self) {
    Rig& rig = *static_cast<Rig*>(self);
    return rig.launch(rig.add.get(), rig.add_ten);
  };
  Rig* self = this;
  const auto captured = made(koine_graph_release, koine_queue_capture, queue.get(), work, self);
  succeed(koine_graph_find_launch(captured.get(), add.get(), 0, &step));
  const koine_argument hundred = koine_real_argument(100);
  succeed(koine_graph_set(captured.get(), step, "a", &hundred));
  succeed(koine_queue_run(queue.get(), captured.get()));
  CHECK(read() == Floats{111, 112, 113, 114});

  koine_graph* failed = nullptr;
  add_ten.pop_back();
  expect_failure(koine_queue_capture(queue.get(), work, self, &failed), KOINE_INVALID_ARGUMENT,
                 "takes 2");
  const koine_work throwing = [](koine_queue*, void*) -> koine_status {
    throw std::runtime_error{"from the caller"};
  };
  expect_failure(koine_queue_capture(queue.get(), throwing, nullptr, &failed), KOINE_INTERNAL_ERROR,
                 "from the caller");
}

TEST_CASE_FIXTURE(Rig, "native handles go out and come back") {
  koine_native stream = 0;
  koine_native memory = 0;
  koine_native marker = 0;
  std::uint64_t offset = 1;
  succeed(koine_queue_get_native(queue.get(), &stream));
  succeed(koine_buffer_get_native(x.get(), &memory, &offset));
  CHECK(offset == 0);
  const auto same_queue = made(koine_queue_release, koine_queue_from_native, device, stream);
  const auto same_memory =
      made(koine_buffer_release, koine_buffer_from_native, device, memory, KOINE_FLOAT, 1U, 4U);
  add_ten[1].buffer = same_memory.get();
  succeed(koine_queue_launch(same_queue.get(), add.get(), &range, add_ten.data(), 2));
  const auto done = made(koine_event_release, koine_queue_record, same_queue.get(), 0);
  succeed(koine_event_get_native(done.get(), &marker));
  succeed(
      koine_event_wait(made(koine_event_release, koine_event_from_native, device, marker).get()));
  CHECK(read() == Floats{11, 12, 13, 14});
}

TEST_CASE_FIXTURE(Rig, "what a kernel prints reaches the receiver") {
  std::string printed;
  const koine_print_receiver append = [](const char* text, std::size_t length, void* target) {
    static_cast<std::string*>(target)->append(text, length);
  };
  succeed(koine_queue_print_to(queue.get(), append, &printed));
  range = koine_range_1d(1);
  succeed(launch(kernel("say").get(), {koine_integer_argument(3)}));
  succeed(koine_queue_wait(queue.get()));
  CHECK(printed == "said 3\n");
}

TEST_CASE("each thread has its own message") {
  expect_failure(koine_queue_wait(nullptr), KOINE_INVALID_ARGUMENT, "'queue'");
  std::thread{[] {
    CHECK(std::string{koine_last_message()}.empty());
    expect_failure(koine_event_wait(nullptr), KOINE_INVALID_ARGUMENT, "'event'");
  }}.join();
  CHECK(std::string{koine_last_message()} == "'queue' is null");
}
