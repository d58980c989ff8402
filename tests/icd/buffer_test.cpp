#include <random>

#include "rig.hpp"

namespace koine::testing {
namespace {

TEST_CASE_FIXTURE(Rig, "making buffers") {
  int value = 0;
  for (const cl_mem_flags flags :
       {CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, CL_MEM_READ_WRITE | CL_MEM_READ_ONLY,
        CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_READ_ONLY, 1 << 28}) {
    REFUSES(CL_INVALID_VALUE, clCreateBuffer, context, flags, 4, nullptr);
  }
  for (const cl_mem_flags flag : {CL_MEM_COPY_HOST_PTR, CL_MEM_ALLOC_HOST_PTR}) {
    REFUSES(CL_INVALID_VALUE, clCreateBuffer, context, CL_MEM_USE_HOST_PTR | flag, 4, &value);
  }
  const auto most = ask<cl_ulong>(clGetDeviceInfo, device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  REFUSES(CL_INVALID_BUFFER_SIZE, clCreateBuffer, context, 0, 0, nullptr);
  REFUSES(CL_INVALID_BUFFER_SIZE, clCreateBuffer, context, 0, most + 1, nullptr);
  REFUSES(CL_INVALID_HOST_PTR, clCreateBuffer, context, 0, 4, &value);
  REFUSES(CL_INVALID_HOST_PTR, clCreateBuffer, context, CL_MEM_USE_HOST_PTR, 4, nullptr);
  const std::array<cl_mem_properties, 3> unknown{7, 1, 0};
  REFUSES(CL_INVALID_PROPERTY, clCreateBufferWithProperties, context, unknown.data(), 0, 4,
          nullptr);
  cl_mem plain =
      make(clCreateBufferWithProperties, context, &unknown[2], CL_MEM_READ_ONLY, 4, nullptr);
  CHECK(ask<cl_mem_properties>(clGetMemObjectInfo, plain, CL_MEM_PROPERTIES) == 0);
  CHECK(ask<cl_mem_flags>(clGetMemObjectInfo, plain, CL_MEM_FLAGS) == CL_MEM_READ_ONLY);
  CHECK(ask<void*>(clGetMemObjectInfo, buffer({1}), CL_MEM_HOST_PTR) == nullptr);
  GIVES(CL_INVALID_MEM_OBJECT, clGetImageInfo(plain, CL_IMAGE_WIDTH, ALONE));
}

TEST_CASE_FIXTURE(Rig, "a new buffer reads as zeros, whatever its memory held before") {
  constexpr std::size_t count = 64;
  const auto fresh = [&] {
    const int rubbish = -1;
    cl_mem used = clCreateBuffer(context, 0, 4 * count, nullptr, nullptr);
    OK(clEnqueueFillBuffer(queue, used, &rubbish, 4, 0, 4 * count, ALONE));
    OK(clFinish(queue));
    OK(clReleaseMemObject(used));
    return make(clCreateBuffer, context, 0, 4 * count, nullptr);
  };
  CHECK(read(fresh()) == Ints(count));

  cl_mem added_to = fresh();
  run(with(kernel(add_source), added_to, 3), count);
  CHECK(read(added_to) == Ints(count, 3));

  // No event orders the two queues, since they write different parts.
  cl_command_queue other = make(clCreateCommandQueueWithProperties, context, device, nullptr);
  cl_mem shared = fresh();
  Ints expected(count);
  expected.front() = 1;
  expected[32] = 2;
  OK(clEnqueueWriteBuffer(queue, part(shared, 0, 4), CL_FALSE, 0, 4, expected.data(), ALONE));
  OK(clEnqueueWriteBuffer(other, part(shared, 128, 4), CL_TRUE, 0, 4, &expected[32], ALONE));
  CHECK(read(shared) == expected);
}

TEST_CASE_FIXTURE(Rig, "sub-buffers") {
  Ints values = counting<int>(96);
  cl_mem whole =
      make(clCreateBuffer, context, CL_MEM_USE_HOST_PTR | CL_MEM_READ_ONLY | CL_MEM_HOST_READ_ONLY,
           384, values.data());
  cl_mem middle = part(whole, 128, 8);
  CHECK(read(middle) == Ints{32, 33});
  CHECK(ask<cl_mem_flags>(clGetMemObjectInfo, middle, CL_MEM_FLAGS) ==
        (CL_MEM_USE_HOST_PTR | CL_MEM_READ_ONLY | CL_MEM_HOST_READ_ONLY));
  CHECK(ask<int*>(clGetMemObjectInfo, middle, CL_MEM_HOST_PTR) == &values[32]);
  CHECK(ask<std::size_t>(clGetMemObjectInfo, middle, CL_MEM_OFFSET) == 128);
  CHECK(ask<cl_mem>(clGetMemObjectInfo, middle, CL_MEM_ASSOCIATED_MEMOBJECT) == whole);
  part(whole, 0, 4, CL_MEM_HOST_NO_ACCESS);

  struct Case {
    cl_int status;
    cl_mem of;
    cl_mem_flags flags;
    cl_buffer_region region;
  };
  for (const Case& bad :
       std::vector<Case>{{CL_INVALID_MEM_OBJECT, middle, 0, {0, 4}},
                         {CL_INVALID_VALUE, whole, CL_MEM_READ_WRITE, {0, 4}},
                         {CL_INVALID_VALUE, whole, CL_MEM_HOST_WRITE_ONLY, {0, 4}},
                         {CL_INVALID_VALUE, whole, CL_MEM_ALLOC_HOST_PTR, {0, 4}},
                         {CL_INVALID_VALUE, whole, 0, {256, 129}},
                         {CL_INVALID_VALUE, whole, 0, {128, SIZE_MAX}},
                         {CL_INVALID_BUFFER_SIZE, whole, 0, {0, 0}},
                         {CL_MISALIGNED_SUB_BUFFER_OFFSET, whole, 0, {4, 4}}}) {
    REFUSES(bad.status, clCreateSubBuffer, bad.of, bad.flags, CL_BUFFER_CREATE_TYPE_REGION,
            &bad.region);
  }
}

TEST_CASE_FIXTURE(Rig, "reads, writes, copies and fills") {
  cl_mem x = buffer(counting<int>(8));
  const Ints pair{-1, -2};
  OK(clEnqueueWriteBuffer(queue, x, CL_FALSE, 4, 4, pair.data(), ALONE));
  OK(clEnqueueFillBuffer(queue, x, pair.data(), 8, 16, 16, ALONE));
  OK(clEnqueueCopyBuffer(queue, x, x, 0, 8, 8, ALONE));
  OK(clEnqueueMigrateMemObjects(queue, 1, &x, CL_MIGRATE_MEM_OBJECT_HOST, ALONE));
  CHECK(read(x) == Ints{0, -1, 0, -1, -1, -2, -1, -2});

  Ints room(16);
  Rig stranger;
  GIVES(CL_INVALID_VALUE, clEnqueueReadBuffer(queue, x, CL_TRUE, 4, 32, room.data(), ALONE));
  GIVES(CL_INVALID_VALUE, clEnqueueReadBuffer(queue, x, CL_TRUE, SIZE_MAX, 2, room.data(), ALONE));
  GIVES(CL_INVALID_VALUE, clEnqueueWriteBuffer(queue, x, CL_TRUE, 0, 4, nullptr, ALONE));
  GIVES(CL_INVALID_MEM_OBJECT,
        clEnqueueReadBuffer(queue, nullptr, CL_TRUE, 0, 4, room.data(), ALONE));
  GIVES(CL_INVALID_CONTEXT, clEnqueueCopyBuffer(queue, x, stranger.buffer({1}), 0, 0, 4, ALONE));
  GIVES(CL_MEM_COPY_OVERLAP, clEnqueueCopyBuffer(queue, x, x, 0, 7, 8, ALONE));
  GIVES(CL_MEM_COPY_OVERLAP,
        clEnqueueCopyBuffer(queue, part(x, 0, 8), part(x, 0, 16), 0, 4, 8, ALONE));
  for (const auto& [pattern, offset, size] :
       {Sizes{3, 0, 6}, {0, 0, 4}, {4, 2, 4}, {4, 0, 6}, {4, 4, 32}}) {
    GIVES(CL_INVALID_VALUE,
          clEnqueueFillBuffer(queue, x, room.data(), pattern, offset, size, ALONE));
  }
  GIVES(CL_INVALID_VALUE, clEnqueueMigrateMemObjects(queue, 1, &x, 8, ALONE));
}

TEST_CASE_FIXTURE(Rig, "the host keeps to its access flags") {
  for (const cl_mem_flags flag :
       {CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_WRITE_ONLY, CL_MEM_HOST_NO_ACCESS}) {
    cl_mem x = buffer({1}, flag);
    int value = 0;
    const cl_int reading = flag == CL_MEM_HOST_READ_ONLY ? CL_SUCCESS : CL_INVALID_OPERATION;
    const cl_int writing = flag == CL_MEM_HOST_WRITE_ONLY ? CL_SUCCESS : CL_INVALID_OPERATION;
    GIVES(reading, clEnqueueReadBuffer(queue, x, CL_TRUE, 0, 4, &value, ALONE));
    GIVES(writing, clEnqueueWriteBuffer(queue, x, CL_TRUE, 0, 4, &value, ALONE));
    REFUSES(reading, clEnqueueMapBuffer, queue, x, CL_TRUE, CL_MAP_READ, 0, 4, 0, nullptr, nullptr);
    REFUSES(writing, clEnqueueMapBuffer, queue, x, CL_TRUE, CL_MAP_WRITE, 0, 4, 0, nullptr,
            nullptr);
    OK(clEnqueueFillBuffer(queue, x, &value, 4, 0, 4, ALONE));
  }
}

TEST_CASE_FIXTURE(Rig, "rectangular copies agree with the host's, and overlap only where they do") {
  std::mt19937 dice{7};
  const auto below = [&](std::size_t bound) { return dice() % bound; };
  std::vector<unsigned char> model = counting<unsigned char>(256);
  cl_mem x = make(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, model.size(), model.data());
  for (int round = 0; round < 200; ++round) {
    const Sizes size{1 + below(4), 1 + below(3), 1 + below(2)};
    const std::size_t row = size[0] + below(5);
    const std::size_t slice = row * (size[1] + below(3));
    const Sizes from{below(12), below(3), below(2)};
    const Sizes to{below(12), below(3), below(2)};
    const auto bytes_at = [&](const Sizes& origin) {
      std::vector<std::size_t> offsets(size[0] * size[1] * size[2]);
      for (std::size_t i = 0; i < offsets.size(); ++i) {
        offsets[i] = origin[0] + i % size[0] + (origin[1] + i / size[0] % size[1]) * row +
                     (origin[2] + i / size[0] / size[1]) * slice;
      }
      return offsets;
    };
    const auto source = bytes_at(from);
    const auto target = bytes_at(to);
    const bool overlaps = std::ranges::find_first_of(source, target) != source.end();
    GIVES(overlaps ? CL_MEM_COPY_OVERLAP : CL_SUCCESS,
          clEnqueueCopyBufferRect(queue, x, x, from.data(), to.data(), size.data(), row, slice, row,
                                  slice, ALONE));
    for (std::size_t i = 0; i < source.size() && !overlaps; ++i)
      model[target[i]] = model[source[i]];

    std::vector<unsigned char> packed(source.size());
    const Sizes zero{};
    OK(clEnqueueReadBufferRect(queue, x, CL_TRUE, to.data(), zero.data(), size.data(), row, slice,
                               0, 0, packed.data(), ALONE));
    for (std::size_t i = 0; i < packed.size(); ++i) CHECK(packed[i] == model[target[i]]++);
    OK(clEnqueueWriteBufferRect(queue, x, CL_TRUE, to.data(), to.data(), size.data(), row, slice,
                                row, slice, model.data(), ALONE));
  }
  const Sizes zero{};
  const Sizes size{4, 2, 2};
  for (const auto& [row, slice] : {std::array{3, 0}, {4, 4}, {4, 9}, {200, 0}}) {
    GIVES(CL_INVALID_VALUE,
          clEnqueueCopyBufferRect(queue, x, buffer(Ints(64)), zero.data(), zero.data(), size.data(),
                                  row, slice, 0, 0, ALONE));
  }
  GIVES(CL_INVALID_VALUE, clEnqueueReadBufferRect(queue, x, CL_TRUE, zero.data(), zero.data(),
                                                  zero.data(), 0, 0, 0, 0, model.data(), ALONE));
}

TEST_CASE_FIXTURE(Rig, "mapping, whatever memory a buffer has") {
  alignas(128) static std::array<int, 66> own_memory;
  cl_kernel add = kernel(add_source);
  for (const auto& [flags, start] :
       std::vector<std::pair<cl_mem_flags, int*>>{{0, nullptr},
                                                  {CL_MEM_ALLOC_HOST_PTR, nullptr},
                                                  {CL_MEM_USE_HOST_PTR, own_memory.data()},
                                                  {CL_MEM_USE_HOST_PTR, &own_memory[1]}}) {
    cl_mem whole = make(clCreateBuffer, context, flags, 256, start);
    cl_mem half = part(whole, 128, 128);
    const auto map = [&](cl_mem memory, cl_map_flags how, std::size_t offset, std::size_t size) {
      cl_int status = 1;
      void* mapped = clEnqueueMapBuffer(queue, memory, CL_FALSE, how, offset, size, ALONE, &status);
      OK(status);
      OK(clFinish(queue));
      return static_cast<int*>(mapped);
    };
    int* all = map(whole, CL_MAP_WRITE_INVALIDATE_REGION, 0, 256);
    std::iota(all, all + 64, 0);
    OK(clEnqueueUnmapMemObject(queue, whole, all, ALONE));
    run(with(add, half, 100), 32);

    int* reading = map(half, CL_MAP_READ, 4, 4);
    int* again = map(half, CL_MAP_READ, 4, 4);
    int* writing = map(half, CL_MAP_WRITE, 8, 8);
    CHECK(ask<cl_uint>(clGetMemObjectInfo, half, CL_MEM_MAP_COUNT) == 3);
    CHECK(*reading == 133);
    if (start != nullptr) CHECK(reading == start + 33);
    writing[1] = -1;
    for (int* mapped : {reading, writing, again})
      OK(clEnqueueUnmapMemObject(queue, half, mapped, ALONE));
    const Ints result = read(whole);
    CHECK(Ints(&result[31], &result[37]) == Ints{31, 132, 133, 134, -1, 136});
    CHECK(ask<cl_uint>(clGetMemObjectInfo, half, CL_MEM_MAP_COUNT) == 0);
    GIVES(CL_INVALID_VALUE, clEnqueueUnmapMemObject(queue, half, writing, ALONE));
  }
  for (const auto& [flags, offset, size] : {Sizes{CL_MAP_READ, 0, 0},
                                            {CL_MAP_READ, 1, 4},
                                            {CL_MAP_READ | CL_MAP_WRITE_INVALIDATE_REGION, 0, 4}}) {
    REFUSES(CL_INVALID_VALUE, clEnqueueMapBuffer, queue, buffer({1}), CL_TRUE, flags, offset, size,
            0, nullptr, nullptr);
  }
}

TEST_CASE_FIXTURE(Rig, "shared virtual memory") {
  for (const auto& [flags, size, alignment] : {Sizes{0, 0, 0},
                                               {0, 4, 3},
                                               {CL_MEM_SVM_ATOMICS, 4, 0},
                                               {CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, 0}}) {
    CHECK(clSVMAlloc(context, flags, size, alignment) == nullptr);
  }
  auto* values = static_cast<int*>(clSVMAlloc(context, 0, 32, 0));
  auto* table = static_cast<int**>(clSVMAlloc(context, 0, 8, 128));
  REQUIRE((values != nullptr && table != nullptr));
  CHECK(reinterpret_cast<std::uintptr_t>(values) % 128 == 0);
  const int five = 5;
  int* const third = values + 2;
  OK(clEnqueueSVMMemFill(queue, values, &five, 4, 32, ALONE));
  OK(clEnqueueSVMMemcpy(queue, CL_TRUE, static_cast<void*>(table), static_cast<const void*>(&third),
                        8, ALONE));
  GIVES(CL_MEM_COPY_OVERLAP, clEnqueueSVMMemcpy(queue, CL_TRUE, values, values + 1, 8, ALONE));
  GIVES(CL_INVALID_VALUE, clEnqueueSVMMemFill(queue, values, &five, 4, 6, ALONE));
  GIVES(CL_INVALID_VALUE, clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, values, 0, ALONE));

  cl_kernel follow =
      kernel("kernel void k(global ulong* p, global int* q) { *(global int*)*p += *q; }");
  OK(clSetKernelArgSVMPointer(follow, 0, static_cast<void*>(table)));
  OK(clSetKernelArgSVMPointer(follow, 1, values + 7));
  std::array<void*, 2> both{values, static_cast<void*>(table)};
  OK(clSetKernelExecInfo(follow, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof both,
                         static_cast<void*>(both.data())));
  const void* first = values;
  OK(clEnqueueSVMMigrateMem(queue, 1, &first, nullptr, 0, ALONE));
  run(follow, 1);
  OK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, values, 32, ALONE));
  CHECK(Ints(values, values + 4) == Ints{5, 5, 10, 5});
  OK(clEnqueueSVMUnmap(queue, values, ALONE));

  REFUSES(CL_INVALID_BUFFER_SIZE, clCreateBuffer, context, CL_MEM_USE_HOST_PTR, 1 << 20, values);
  cl_mem over = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 32, values, nullptr);
  CHECK(ask<cl_bool>(clGetMemObjectInfo, over, CL_MEM_USES_SVM_POINTER) == CL_TRUE);
  CHECK(read(over)[2] == 10);
  if ((ask<cl_ulong>(clGetDeviceInfo, device, CL_DEVICE_SVM_CAPABILITIES) &
       CL_DEVICE_SVM_FINE_GRAIN_BUFFER) != 0) {
    run(with(kernel(add_source), over, 1), 8);
    OK(clFinish(queue));
    CHECK(values[2] == 11);
  }
  OK(clReleaseMemObject(over));

  cl_uint freed = 0;
  const auto count = [](cl_command_queue, cl_uint number, void**, void* to) {
    *static_cast<cl_uint*>(to) = number;
  };
  OK(clEnqueueSVMFree(queue, 2, both.data(), count, &freed, ALONE));
  OK(clEnqueueSVMFree(queue, 1, both.data(), nullptr, nullptr, ALONE));
  OK(clFinish(queue));
  CHECK(freed == 2);
  clSVMFree(context, both[1]);
}

TEST_CASE_FIXTURE(Rig, "making pipes") {
  REFUSES(CL_INVALID_PIPE_SIZE, clCreatePipe, context, 0, 0, 4, nullptr);
  REFUSES(CL_INVALID_PIPE_SIZE, clCreatePipe, context, 0, 4, 0, nullptr);
  REFUSES(CL_INVALID_VALUE, clCreatePipe, context, CL_MEM_READ_ONLY, 4, 4, nullptr);
  cl_mem pipe = make(clCreatePipe, context, 0, 4, 9, nullptr);
  CHECK(ask<cl_uint>(clGetPipeInfo, pipe, CL_PIPE_PACKET_SIZE) == 4);
  CHECK(ask<cl_uint>(clGetPipeInfo, pipe, CL_PIPE_MAX_PACKETS) == 9);
  CHECK(ask<cl_uint>(clGetMemObjectInfo, pipe, CL_MEM_TYPE) == CL_MEM_OBJECT_PIPE);
  int value = 0;
  GIVES(CL_INVALID_MEM_OBJECT, clEnqueueReadBuffer(queue, pipe, CL_TRUE, 0, 4, &value, ALONE));
  GIVES(CL_INVALID_MEM_OBJECT, clGetPipeInfo(buffer({1}), CL_PIPE_MAX_PACKETS, ALONE));
}

}  // namespace
}  // namespace koine::testing
