// Limits that a device states, used in full.

#include <numeric>

#include "rig.hpp"

namespace koine::testing {
namespace {

/// `count` copies of `pattern`, each with its own number for every `#`.
std::string numbered(std::size_t count, std::string_view pattern) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) {
    for (const char letter : pattern)
      text += letter == '#' ? std::to_string(i) : std::string{letter};
  }
  return text;
}

/// Its kernels' first parameter is `global int* out`.
struct LimitRig : Rig {
  std::size_t size_of(cl_device_info name) const {
    return ask<std::size_t>(clGetDeviceInfo, device, name);
  }
  std::size_t count_of(cl_device_info name) const {
    return ask<cl_uint>(clGetDeviceInfo, device, name);
  }
  std::size_t parameter_room() const {
    return size_of(CL_DEVICE_MAX_PARAMETER_SIZE) - sizeof(cl_mem);
  }

  cl_kernel kernel_with(const std::string& parameters, const std::string& body,
                        const std::string& preamble = "") {
    const std::string text =
        preamble + "\nkernel void k(global int* out" + parameters + ") {" + body + "}";
    return with(kernel(text.c_str(), "-cl-std=CL3.0"), out);
  }

  template <class T>
  static void set(cl_kernel kernel, std::size_t index, const T& value) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers.
    OK(clSetKernelArg(kernel, 1 + index, sizeof(T), static_cast<const void*>(&value)));
  }

  int result_of(cl_kernel kernel) {
    run(kernel, 1);
    return read(out)[0];
  }

  cl_mem pixel(int value) {
    const cl_image_format format{CL_R, CL_SIGNED_INT32};
    const cl_image_desc description{CL_MEM_OBJECT_IMAGE2D, 1, 1};
    return make(clCreateImage, context, CL_MEM_COPY_HOST_PTR, &format, &description, &value);
  }

  cl_mem out = buffer({0});
};

int sum_below(std::size_t count) { return static_cast<int>(count * (count - 1) / 2); }

TEST_CASE_FIXTURE(LimitRig, "limits: parameters, as numbers and as buffers") {
  const std::size_t count = parameter_room() / sizeof(cl_long);
  cl_kernel numbers = kernel_with(numbered(count, ", long a#"), numbered(count, "*out += a#;"));
  for (std::size_t i = 0; i < count; ++i) set(numbers, i, static_cast<cl_long>(i));
  CHECK(result_of(numbers) == sum_below(count));

  cl_kernel buffers = kernel_with(numbered(count, ", global int* a#"),
                                  "*out = 0;" + numbered(count, "*out += *a#;"));
  for (std::size_t i = 0; i < count; ++i) {
    set(buffers, i, part(buffer(Ints(33, static_cast<int>(i))), 128, sizeof(int)));
  }
  CHECK(result_of(buffers) == sum_below(count));
}

TEST_CASE_FIXTURE(LimitRig, "limits: images to read") {
  const std::size_t count =
      std::min(count_of(CL_DEVICE_MAX_READ_IMAGE_ARGS), parameter_room() / sizeof(cl_mem));
  cl_kernel sum = kernel_with(numbered(count, ", read_only image2d_t a#"),
                              numbered(count, "*out += read_imagei(a#, (int2)0).x;"));
  for (std::size_t i = 0; i < count; ++i) set(sum, i, pixel(static_cast<int>(i)));
  CHECK(result_of(sum) == sum_below(count));
}

TEST_CASE_FIXTURE(LimitRig, "limits: images to write") {
  const std::size_t count = count_of(CL_DEVICE_MAX_WRITE_IMAGE_ARGS);
  cl_kernel paint = kernel_with(numbered(count, ", write_only image2d_t a#"),
                                numbered(count, "write_imagei(a#, (int2)0, (int4)#);"));
  std::vector<cl_mem> images;
  for (std::size_t i = 0; i < count; ++i) set(paint, i, images.emplace_back(pixel(-1)));
  run(paint, 1);
  for (std::size_t i = 0; i < count; ++i) {
    cl_uint value = 0;
    OK(clEnqueueReadImage(queue, images[i], CL_TRUE, Sizes{}.data(), Sizes{1, 1, 1}.data(), 0, 0,
                          &value, ALONE));
    CHECK(value == i);
  }
}

TEST_CASE_FIXTURE(LimitRig, "limits: samplers") {
  const std::size_t count = count_of(CL_DEVICE_MAX_SAMPLERS);
  cl_kernel sum = kernel_with(", read_only image2d_t image" + numbered(count, ", sampler_t s#"),
                              numbered(count, "*out += read_imagei(image, s#, (int2)5).x;"));
  set(sum, 0, pixel(3));
  for (std::size_t i = 0; i < count; ++i) {
    set(sum, 1 + i,
        make(clCreateSampler, context, CL_FALSE,
             i % 2 == 0 ? CL_ADDRESS_CLAMP : CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST));
  }
  CHECK(result_of(sum) == static_cast<int>(count / 2 * 3));
}

TEST_CASE_FIXTURE(LimitRig, "limits: constant memory and program-scope variables") {
  const std::size_t count = count_of(CL_DEVICE_MAX_CONSTANT_ARGS);
  const std::size_t length = size_of(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE) / sizeof(int);
  const std::string last = std::to_string(length - 1);
  cl_kernel sum = kernel_with(numbered(count, ", constant int* a#"),
                              numbered(count, "*out += a#[" + last + "];"));
  cl_mem twos = buffer(Ints(length, 2), CL_MEM_READ_ONLY);
  for (std::size_t i = 0; i < count; ++i) set(sum, i, twos);
  CHECK(result_of(sum) == static_cast<int>(2 * count));

  const std::string bytes = std::to_string(size_of(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE));
  build(("#if CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE != " + bytes + "\n#error\n#endif").c_str(),
        "-cl-std=CL2.0");
  cl_kernel step =
      kernel_with(", int i", "*out = kept[sizeof kept - 1] += table[i];",
                  "global char kept[" + bytes + "]; constant int table[] = {[" + last + "] = 7};");
  set(step, 0, static_cast<int>(length - 1));
  CHECK(result_of(step) == 7);
  CHECK(result_of(step) == 14);
}

TEST_CASE_FIXTURE(LimitRig, "limits: local memory") {
  const std::size_t size = size_of(CL_DEVICE_LOCAL_MEM_SIZE);
  const std::string body = "a[*out] = 1; a[" + std::to_string(size - 1) +
                           "] = 2; barrier(CLK_LOCAL_MEM_FENCE); *out += a[*out] + a[" +
                           std::to_string(size - 1) + "];";
  cl_kernel given = kernel_with(", local char* a", body);
  OK(clSetKernelArg(given, 1, size, nullptr));
  CHECK(ask<cl_ulong>(clGetKernelWorkGroupInfo, given, device, CL_KERNEL_LOCAL_MEM_SIZE) >= size);
  CHECK(result_of(given) == 3);
  OK(clSetKernelArg(given, 1, 2 * size, nullptr));
  GIVES(CL_OUT_OF_RESOURCES, clEnqueueTask(queue, given, ALONE));
  CHECK(result_of(kernel_with("", "local char a[" + std::to_string(size) + "];" + body)) == 6);
}

TEST_CASE_FIXTURE(LimitRig, "limits: work-groups, along each dimension") {
  cl_kernel count = kernel_with("",
                                "local int n; n = 0; barrier(CLK_LOCAL_MEM_FENCE); atomic_inc(&n);"
                                "barrier(CLK_LOCAL_MEM_FENCE); *out = n;");
  const auto most = ask<Sizes>(clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_ITEM_SIZES);
  const auto items =
      ask<std::size_t>(clGetKernelWorkGroupInfo, count, device, CL_KERNEL_WORK_GROUP_SIZE);
  CHECK(items <= size_of(CL_DEVICE_MAX_WORK_GROUP_SIZE));
  for (std::size_t d = 0; d < 3; ++d) {
    Sizes group{1, 1, 1};
    group[d] = std::min(most[d], items);
    OK(clEnqueueNDRangeKernel(queue, count, 3, nullptr, group.data(), group.data(), ALONE));
    CHECK(read(out)[0] == static_cast<int>(group[d]));
  }
}

TEST_CASE_FIXTURE(LimitRig, "limits: the sides of images") {
  struct Side {
    cl_mem_object_type type;
    cl_device_info limit;
    std::size_t cl_image_desc::* size;
    const char* kind;
    const char* corner;
  };
  using Desc = cl_image_desc;
  const std::array sides{Side{CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_DEVICE_IMAGE_MAX_BUFFER_SIZE,
                              &Desc::image_width, "image1d_buffer_t", "n"},
                         Side{CL_MEM_OBJECT_IMAGE2D, CL_DEVICE_IMAGE2D_MAX_WIDTH,
                              &Desc::image_width, "image2d_t", "(int2)(n, 0)"},
                         Side{CL_MEM_OBJECT_IMAGE2D, CL_DEVICE_IMAGE2D_MAX_HEIGHT,
                              &Desc::image_height, "image2d_t", "(int2)(0, n)"},
                         Side{CL_MEM_OBJECT_IMAGE3D, CL_DEVICE_IMAGE3D_MAX_DEPTH,
                              &Desc::image_depth, "image3d_t", "(int4)(0, 0, n, 0)"},
                         Side{CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE,
                              &Desc::image_array_size, "image2d_array_t", "(int4)(0, 0, n, 0)"}};
  const cl_image_format format{CL_R, CL_SIGNED_INT8};
  for (const auto& [type, limit, size, kind, corner] : sides) {
    Desc description{type, 1, 1, 1, 1};
    description.*size = size_of(limit);
    if (type == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
      description.buffer = make(clCreateBuffer, context, 0, size_of(limit) + 1, nullptr);
    }
    cl_kernel probe =
        kernel_with(std::string{", int n, read_write "} + kind + " a",
                    std::string{"write_imagei(a, "} + corner + ", (int4)(n % 100));" +
                        "atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel,"
                        "memory_scope_work_item); *out = read_imagei(a, " +
                        corner + ").x;");
    const auto last = static_cast<int>(size_of(limit) - 1);
    set(probe, 0, last);
    set(probe, 1, make(clCreateImage, context, 0, &format, &description, nullptr));
    CHECK(result_of(probe) == last % 100);
    ++(description.*size);
    REFUSES(CL_INVALID_IMAGE_SIZE, clCreateImage, context, 0, &format, &description, nullptr);
  }
}

TEST_CASE_FIXTURE(LimitRig, "limits: pipes, their reservations and their packets") {
  const std::size_t count = count_of(CL_DEVICE_MAX_PIPE_ARGS);
  const std::size_t reservations = count_of(CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS);
  const std::size_t packet = count_of(CL_DEVICE_PIPE_MAX_PACKET_SIZE);
  const std::string last = std::to_string(packet - 1);
  const std::string types = "typedef struct { char bytes[" + std::to_string(packet) +
                            "]; } Packet; global Packet packet;";
  cl_kernel produce =
      kernel_with(numbered(count, ", write_only pipe Packet p#"),
                  "packet.bytes[" + last + "] = 1;" +
                      numbered(reservations, "reserve_id_t r# = reserve_write_pipe(p0, 1);") +
                      numbered(reservations, "write_pipe(p0, r#, 0, &packet);") +
                      numbered(reservations, "commit_write_pipe(p0, r#);") +
                      numbered(count, "write_pipe(p#, &packet);"),
                  types);
  cl_kernel consume = kernel_with(
      numbered(count, ", read_only pipe Packet p#"),
      numbered(count, "while (read_pipe(p#, &packet) == 0) *out += packet.bytes[" + last + "];"),
      types);
  for (std::size_t i = 0; i < count; ++i) {
    cl_mem pipe = make(clCreatePipe, context, 0, packet, i == 0 ? reservations + 1 : 1, nullptr);
    set(produce, i, pipe);
    set(consume, i, pipe);
  }
  run(produce, 1);
  CHECK(result_of(consume) == static_cast<int>(reservations + count));
}

TEST_CASE_FIXTURE(LimitRig, "limits: events on the device") {
  const std::array<cl_queue_properties, 3> properties{
      CL_QUEUE_PROPERTIES,
      CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
  make(clCreateCommandQueueWithProperties, context, device, properties.data());
  const auto count = static_cast<int>(count_of(CL_DEVICE_MAX_ON_DEVICE_EVENTS));
  cl_kernel hold = kernel_with(", int n, global clk_event_t* events", R"(
      for (int i = 0; i < n; ++i) *out += is_valid_event(events[i] = create_user_event());
      for (int i = 0; i < n; ++i) {
        set_user_event_status(events[i], CL_COMPLETE);
        release_event(events[i]);
      })");
  set(hold, 0, count);
  set(hold, 1, make(clCreateBuffer, context, 0, sizeof(cl_ulong) * count, nullptr));
  CHECK(result_of(hold) == count);
}

}  // namespace
}  // namespace koine::testing
