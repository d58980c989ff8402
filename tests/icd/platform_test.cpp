#include <CL/cl_icd.h>

#include <sstream>

#include <CL/cl_ext.h>

#include <cctype>
#include <set>

#include "rig.hpp"

namespace koine::testing {
namespace {

TEST_CASE_FIXTURE(Rig, "Koine is the only platform, and has every entry point") {
  cl_uint count = 0;
  OK(clGetPlatformIDs(0, nullptr, &count));
  CHECK(count == 1);
  CHECK(ask<std::string>(clGetPlatformInfo, platform, CL_PLATFORM_NAME) == "Koine");
  CHECK(ask<std::string>(clGetPlatformInfo, platform, CL_PLATFORM_VERSION)
            .starts_with("OpenCL 3.0 "));
  CHECK(ask<std::string>(clGetDeviceInfo, device, CL_DRIVER_VERSION).find("on Koine") ==
        std::string::npos);
  CHECK(clGetExtensionFunctionAddressForPlatform(platform, "clGetKernelSubGroupInfoKHR") !=
        nullptr);
  CHECK(clGetExtensionFunctionAddressForPlatform(platform, "clNoSuchFunction") == nullptr);

  // Direct3D's 16 have no prototypes on this system.
  using Slots = std::array<void*, sizeof(cl_icd_dispatch) / sizeof(void*)>;
  CHECK(std::ranges::count(**reinterpret_cast<const Slots* const*>(platform), nullptr) == 16);
}

TEST_CASE_FIXTURE(Rig, "listing devices") {
  cl_uint count = 0;
  cl_device_id found = nullptr;
  OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 1, &found, &count));
  CHECK((count == 1 && found == device));
  GIVES(CL_INVALID_VALUE, clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, &found, &count));
  GIVES(CL_INVALID_VALUE, clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, nullptr, nullptr));
  GIVES(CL_INVALID_DEVICE_TYPE, clGetDeviceIDs(platform, 0, 1, &found, nullptr));
  GIVES(CL_INVALID_DEVICE_TYPE, clGetDeviceIDs(platform, 1 << 20, 1, &found, nullptr));
  GIVES(CL_DEVICE_NOT_FOUND, clGetDeviceIDs(platform, CL_DEVICE_TYPE_CUSTOM, 1, &found, nullptr));
  GIVES(CL_INVALID_VALUE, clGetPlatformInfo(platform, 0, ALONE));
  GIVES(CL_INVALID_VALUE, clGetDeviceInfo(device, 0, ALONE));
  OK(clRetainDevice(device));
  OK(clReleaseDevice(device));
}

TEST_CASE_FIXTURE(Rig, "a device answers every query of OpenCL 3.0") {
  const std::vector<std::pair<cl_device_info, cl_device_info>> runs{
      {CL_DEVICE_TYPE, CL_DEVICE_BUILT_IN_KERNELS},
      {CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, CL_DEVICE_ILS_WITH_VERSION},
      {CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION, CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT},
      {CL_DEVICE_OPENCL_C_FEATURES, CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED}};
  for (const auto& [first, last] : runs) {
    for (cl_device_info name = first; name <= last; ++name) {
      CAPTURE(name);
      // This one is cl_khr_extended_versioning's.
      if (name != 0x105F) ask_list<char>(clGetDeviceInfo, device, name);
    }
  }
}

TEST_CASE_FIXTURE(Rig, "a device has the least that the full profile requires") {
  const std::vector<std::pair<cl_device_info, cl_uint>> words{
      {CL_DEVICE_MAX_COMPUTE_UNITS, 1},
      {CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, 3},
      {CL_DEVICE_MAX_READ_IMAGE_ARGS, 128},
      {CL_DEVICE_MAX_WRITE_IMAGE_ARGS, 64},
      {CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, 64},
      {CL_DEVICE_MAX_SAMPLERS, 16},
      {CL_DEVICE_MAX_PIPE_ARGS, 16},
      {CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, 1},
      {CL_DEVICE_PIPE_MAX_PACKET_SIZE, 1024},
      {CL_DEVICE_MEM_BASE_ADDR_ALIGN, 1024},
      {CL_DEVICE_MAX_CONSTANT_ARGS, 8},
      {CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, 16 << 10},
      {CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, 256 << 10},
      {CL_DEVICE_MAX_ON_DEVICE_QUEUES, 1},
      {CL_DEVICE_MAX_ON_DEVICE_EVENTS, 1024},
      {CL_DEVICE_MAX_NUM_SUB_GROUPS, 1}};
  const auto memory = ask<cl_ulong>(clGetDeviceInfo, device, CL_DEVICE_GLOBAL_MEM_SIZE);
  const std::vector<std::pair<cl_device_info, cl_ulong>> sizes{
      {CL_DEVICE_IMAGE2D_MAX_WIDTH, 16384},
      {CL_DEVICE_IMAGE2D_MAX_HEIGHT, 16384},
      {CL_DEVICE_IMAGE3D_MAX_WIDTH, 2048},
      {CL_DEVICE_IMAGE3D_MAX_DEPTH, 2048},
      {CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, 65536},
      {CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, 2048},
      {CL_DEVICE_MAX_PARAMETER_SIZE, 1024},
      {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, 64 << 10},
      {CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, 64 << 10},
      {CL_DEVICE_LOCAL_MEM_SIZE, 32 << 10},
      {CL_DEVICE_PRINTF_BUFFER_SIZE, 1 << 20},
      {CL_DEVICE_MAX_MEM_ALLOC_SIZE, std::min<cl_ulong>(1 << 30, memory / 4)}};
  for (const auto& [name, least] : words)
    CHECK(ask<cl_uint>(clGetDeviceInfo, device, name) >= least);
  for (const auto& [name, least] : sizes)
    CHECK(ask<cl_ulong>(clGetDeviceInfo, device, name) >= least);
}

TEST_CASE_FIXTURE(Rig, "kernels have a macro for each extension and feature, and for no other") {
  std::vector<std::string> offered;
  std::istringstream extensions{ask<std::string>(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS)};
  for (std::string name; extensions >> name;) {
    const bool is_for_hosts =
        std::ranges::any_of(std::array{"_icd", "_command_queue", "_query", "_uuid", "_bus_info",
                                       "_work_size", "_options"},
                            [&](const char* end) { return name.ends_with(end); });
    if (!is_for_hosts) offered.push_back(name);
  }
  for (const auto& feature :
       ask_list<cl_name_version>(clGetDeviceInfo, device, CL_DEVICE_OPENCL_C_FEATURES)) {
    offered.emplace_back(feature.name);
  }
  std::string text =
      "#if __OPENCL_VERSION__ != 300 || __OPENCL_C_VERSION__ != 300\n#error\n#endif\n";
  const auto forbid = [&](const char* test, const std::string& name) {
    text.append(test).append(name).append("\n#error ").append(name).append("\n#endif\n");
  };
  for (const std::string& name : offered) forbid("#ifndef ", name);
  for (const char* name :
       {"cl_khr_subgroups", "cl_khr_fp64", "cl_khr_mipmap_image", "cl_khr_gl_msaa_sharing",
        "cl_khr_extended_bit_ops", "cl_khr_integer_dot_product", "cl_intel_subgroups",
        "__opencl_c_integer_dot_product_input_4x8bit", "__EMBEDDED_PROFILE__"}) {
    if (std::ranges::count(offered, name) == 0) forbid("#ifdef ", name);
  }
  build(text.c_str(), "-cl-std=CL3.0");
  build("#if __OPENCL_VERSION__ != 300 || __OPENCL_C_VERSION__ != 120\n#error\n#endif\n");
}

TEST_CASE_FIXTURE(Rig, "contexts") {
  using List = std::vector<cl_context_properties>;
  const auto own_platform = reinterpret_cast<cl_context_properties>(platform);
  const List good{CL_CONTEXT_PLATFORM, own_platform, 0};
  cl_context other =
      make(clCreateContextFromType, good.data(), CL_DEVICE_TYPE_DEFAULT, nullptr, nullptr);
  CHECK(ask_list<cl_context_properties>(clGetContextInfo, other, CL_CONTEXT_PROPERTIES) == good);
  CHECK(ask_list<cl_context_properties>(clGetContextInfo, context, CL_CONTEXT_PROPERTIES).empty());
  CHECK(ask<cl_device_id>(clGetContextInfo, other, CL_CONTEXT_DEVICES) == device);
  const std::array twice{device, device};
  CHECK(ask<cl_uint>(clGetContextInfo,
                     make(clCreateContext, nullptr, 2, twice.data(), nullptr, nullptr),
                     CL_CONTEXT_NUM_DEVICES) == 1);

  for (const List& bad :
       {List{CL_CONTEXT_PLATFORM, own_platform, 7, 0, 0},
        List{CL_CONTEXT_PLATFORM, own_platform, CL_CONTEXT_PLATFORM, own_platform, 0},
        List{CL_CONTEXT_INTEROP_USER_SYNC, 5, 0}}) {
    REFUSES(CL_INVALID_PROPERTY, clCreateContext, bad.data(), 1, &device, nullptr, nullptr);
  }
  REFUSES(CL_INVALID_VALUE, clCreateContext, good.data(), 0, &device, nullptr, nullptr);
  REFUSES(CL_INVALID_VALUE, clCreateContext, good.data(), 1, &device, nullptr, this);
  REFUSES(CL_DEVICE_NOT_FOUND, clCreateContextFromType, good.data(), CL_DEVICE_TYPE_CUSTOM, nullptr,
          nullptr);
  REFUSES(CL_INVALID_DEVICE_TYPE, clCreateContextFromType, good.data(), 0, nullptr, nullptr);
}

TEST_CASE_FIXTURE(Rig,
                  "a context lasts as long as its objects, then its callbacks run in reverse") {
  struct Note {
    std::string& calls;
    char letter;
  };
  std::string calls;
  std::array notes{Note{calls, 'a'}, Note{calls, 'b'}};
  cl_context other = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  for (Note& note : notes) {
    OK(clSetContextDestructorCallback(
        other,
        [](cl_context, void* data) {
          static_cast<Note*>(data)->calls += static_cast<Note*>(data)->letter;
        },
        &note));
  }
  GIVES(CL_INVALID_VALUE, clSetContextDestructorCallback(other, nullptr, nullptr));
  OK(clRetainContext(other));
  CHECK(ask<cl_uint>(clGetContextInfo, other, CL_CONTEXT_REFERENCE_COUNT) == 2);
  cl_mem memory = clCreateBuffer(other, 0, 4, nullptr, nullptr);
  OK(clReleaseContext(other));
  OK(clReleaseContext(other));
  CHECK(calls.empty());
  CHECK(ask<cl_context>(clGetMemObjectInfo, memory, CL_MEM_CONTEXT) == other);
  OK(clReleaseMemObject(memory));
  CHECK(calls == "ba");
}

TEST_CASE_FIXTURE(Rig, "Koine refuses a handle that is stale or of another kind") {
  cl_mem memory = clCreateBuffer(context, 0, 4, nullptr, nullptr);
  GIVES(CL_INVALID_KERNEL, clRetainKernel(reinterpret_cast<cl_kernel>(memory)));
  OK(clReleaseMemObject(memory));
  buffer({1});
  GIVES(CL_INVALID_MEM_OBJECT, clReleaseMemObject(memory));
  GIVES(CL_INVALID_MEM_OBJECT, clRetainMemObject(memory));
}

TEST_CASE_FIXTURE(Rig, "Koine refuses what it does not offer") {
  cl_program program = source("");
  const std::array<cl_device_partition_property, 3> equally{CL_DEVICE_PARTITION_EQUALLY, 1, 0};
  GIVES(CL_INVALID_VALUE, clCreateSubDevices(device, equally.data(), ALONE));
  REFUSES(CL_INVALID_OPERATION, clCreateProgramWithIL, context, "abcd", 4);
  REFUSES(CL_INVALID_VALUE, clCreateProgramWithBuiltInKernels, context, 1, &device, "k");
  REFUSES(CL_INVALID_CONTEXT, clCreateFromGLBuffer, context, 0, 1);
  GIVES(CL_INVALID_OPERATION, clSetProgramSpecializationConstant(program, 0, 1, ""));
  GIVES(CL_INVALID_OPERATION, clEnqueueNativeKernel(queue, [](void*) {}, nullptr, 0, ALONE, ALONE));
}

TEST_CASE_FIXTURE(Rig, "making queues") {
  using List = std::vector<cl_queue_properties>;
  constexpr cl_queue_properties on_device =
      CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
  for (const List& bad :
       {List{7, 0, 0}, List{CL_QUEUE_PROPERTIES, 1 << 20, 0}, List{CL_QUEUE_SIZE, 4096, 0},
        List{CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE, 0},
        List{CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE_DEFAULT, 0},
        List{CL_QUEUE_PROPERTIES, on_device, CL_QUEUE_SIZE, 1U << 31, 0}}) {
    REFUSES(CL_INVALID_VALUE, clCreateCommandQueueWithProperties, context, device, bad.data());
  }
  REFUSES(CL_INVALID_VALUE, clCreateCommandQueue, context, device, on_device);
  REFUSES(CL_INVALID_DEVICE, clCreateCommandQueue, context, nullptr, 0);
  CHECK(ask_list<cl_ulong>(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES_ARRAY).empty());
  CHECK(ask<cl_command_queue>(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE_DEFAULT) == nullptr);
  GIVES(CL_INVALID_COMMAND_QUEUE, clGetCommandQueueInfo(queue, CL_QUEUE_SIZE, ALONE));

  const List usual{CL_QUEUE_PROPERTIES, on_device | CL_QUEUE_ON_DEVICE_DEFAULT, CL_QUEUE_SIZE,
                   16384, 0};
  cl_command_queue first = make(clCreateCommandQueueWithProperties, context, device, usual.data());
  CHECK(make(clCreateCommandQueueWithProperties, context, device, usual.data()) == first);
  CHECK(ask<cl_uint>(clGetCommandQueueInfo, first, CL_QUEUE_REFERENCE_COUNT) == 2);
  CHECK(ask<cl_uint>(clGetCommandQueueInfo, first, CL_QUEUE_SIZE) == 16384);
  CHECK(ask_list<cl_queue_properties>(clGetCommandQueueInfo, first, CL_QUEUE_PROPERTIES_ARRAY) ==
        usual);
  GIVES(CL_INVALID_COMMAND_QUEUE, clFinish(first));
  GIVES(CL_INVALID_COMMAND_QUEUE, clEnqueueMarkerWithWaitList(first, ALONE));
  const List plain{CL_QUEUE_PROPERTIES, on_device, 0};
  cl_command_queue second = make(clCreateCommandQueueWithProperties, context, device, plain.data());
  GIVES(CL_INVALID_COMMAND_QUEUE, clSetDefaultDeviceCommandQueue(context, device, queue));
  OK(clSetDefaultDeviceCommandQueue(context, device, second));
  CHECK(ask<cl_command_queue>(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE_DEFAULT) == second);
}

TEST_CASE("several devices: memory follows the commands") {
  Rig rig{true};
  REQUIRE(rig.devices.size() > 1);
  cl_command_queue last = rig.make(clCreateCommandQueue, rig.context, rig.devices.back(), 0);
  cl_kernel add = rig.kernel(add_source);
  cl_mem whole = rig.buffer(Ints(64, 1));
  const std::size_t half = 32;
  std::array<cl_event, 2> done{};
  OK(clEnqueueNDRangeKernel(rig.queue, Rig::with(add, rig.part(whole, 0, 128), 10), 1, nullptr,
                            &half, nullptr, 0, nullptr, done.data()));
  OK(clEnqueueNDRangeKernel(last, Rig::with(add, rig.part(whole, 128, 128), 20), 1, nullptr, &half,
                            nullptr, 0, nullptr, &done[1]));
  OK(clEnqueueMigrateMemObjects(rig.queue, 1, &whole, 0, 2, done.data(), nullptr));
  Ints expected(half, 11);
  expected.resize(64, 21);
  CHECK(rig.read(whole) == expected);
  for (cl_event event : done) rig.own(event);
  GIVES(CL_INVALID_DEVICE,
        clGetKernelWorkGroupInfo(add, nullptr, CL_KERNEL_WORK_GROUP_SIZE, ALONE));

  cl_program partly = rig.source(add_source);
  OK(clBuildProgram(partly, 1, &rig.device, nullptr, nullptr, nullptr));
  CHECK(ask<cl_int>(clGetProgramBuildInfo, partly, rig.devices.back(), CL_PROGRAM_BUILD_STATUS) ==
        CL_BUILD_NONE);
  GIVES(CL_INVALID_PROGRAM_EXECUTABLE,
        clEnqueueTask(last, Rig::with(rig.make(clCreateKernel, partly, "k"), whole, 1), ALONE));
}

TEST_CASE("several devices: each can use the context's shared virtual memory") {
  Rig rig{true};
  auto* values = static_cast<int*>(clSVMAlloc(rig.context, 0, 16, 0));
  REQUIRE(values != nullptr);
  const int zero = 0;
  OK(clEnqueueSVMMemFill(rig.queue, values, &zero, 4, 16, ALONE));
  OK(clFinish(rig.queue));
  cl_kernel add = rig.kernel(add_source);
  const int one = 1;
  const std::size_t items = 2;
  OK(clSetKernelArgSVMPointer(add, 0, values + 1));
  OK(clSetKernelArg(add, 1, 4, &one));
  for (cl_device_id device : rig.devices) {
    cl_command_queue queue =
        rig.make(clCreateCommandQueueWithProperties, rig.context, device, nullptr);
    OK(clEnqueueNDRangeKernel(queue, add, 1, nullptr, &items, nullptr, ALONE));
    OK(clFinish(queue));
  }
  OK(clEnqueueSVMMap(rig.queue, CL_TRUE, CL_MAP_READ, values, 16, ALONE));
  const int all = static_cast<int>(rig.devices.size());
  CHECK(Ints(values, values + 4) == Ints{0, all, all, 0});
  clSVMFree(rig.context, values);
}

TEST_CASE("several devices: each has its own UUID") {
  const Rig rig{true};
  std::set<std::vector<cl_uchar>> uuids;
  std::set<std::string> names;
  for (cl_device_id device : rig.devices) {
    uuids.insert(ask_list<cl_uchar>(clGetDeviceInfo, device, CL_DEVICE_UUID_KHR));
    names.insert(ask<std::string>(clGetDeviceInfo, device, CL_DEVICE_NAME));
  }
  // One GPU may be there through two back ends, with one name and one UUID.
  CHECK(uuids.size() >= names.size());
  CHECK(uuids.begin()->size() == CL_UUID_SIZE_KHR);
}

TEST_CASE_FIXTURE(Rig, "a device answers its own vendor's queries, and no other's") {
  const auto text = [&](cl_device_info name) {
    return ask<std::string>(clGetDeviceInfo, device, name);
  };
  const auto has = [&](const char* extension) {
    return text(CL_DEVICE_EXTENSIONS).find(extension) != std::string::npos;
  };
  CHECK(std::isdigit(text(CL_DRIVER_VERSION).front()));
  if (has("cl_nv_device_attribute_query")) {
    CHECK(text(CL_DEVICE_VENDOR) == "NVIDIA Corporation");
    CHECK(std::stoi(text(CL_DRIVER_VERSION)) >= 525);
    CHECK(ask<cl_uint>(clGetDeviceInfo, device, CL_DEVICE_WARP_SIZE_NV) == 32);
    CHECK(ask<cl_uint>(clGetDeviceInfo, device, CL_DEVICE_REGISTERS_PER_BLOCK_NV) == 65536);
    cl_mem seen = buffer({0});
    run(with(kernel("kernel void k(global int* x) { *x = __KOINE_SM__ / 10; }"), seen), 1);
    CHECK(read(seen)[0] ==
          ask<cl_int>(clGetDeviceInfo, device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV));
  } else {
    GIVES(CL_INVALID_VALUE, clGetDeviceInfo(device, CL_DEVICE_WARP_SIZE_NV, ALONE));
  }
  if (has("cl_amd_device_attribute_query")) {
    const auto place =
        ask<cl_device_pci_bus_info_khr>(clGetDeviceInfo, device, CL_DEVICE_PCI_BUS_INFO_KHR);
    CHECK(text(CL_DEVICE_VENDOR) == "Advanced Micro Devices, Inc.");
    CHECK(ask_list<cl_uchar>(clGetDeviceInfo, device, CL_DEVICE_TOPOLOGY_AMD).at(21) ==
          place.pci_bus);
    CHECK(ask<cl_uint>(clGetDeviceInfo, device, CL_DEVICE_GFXIP_MAJOR_AMD) >= 9);
  } else {
    GIVES(CL_INVALID_VALUE, clGetDeviceInfo(device, CL_DEVICE_BOARD_NAME_AMD, ALONE));
  }
}

TEST_CASE_FIXTURE(Rig, "the local size that is suggested is the one that a launch gets") {
  const auto suggest = reinterpret_cast<clGetKernelSuggestedLocalWorkSizeKHR_fn>(
      clGetExtensionFunctionAddressForPlatform(platform, "clGetKernelSuggestedLocalWorkSizeKHR"));
  REQUIRE((suggest != nullptr));
  cl_kernel note = kernel(
      "kernel void k(global int* x) { if (get_global_id(0) + get_global_id(1) == 0) "
      "vstore2((int2)(get_local_size(0), get_local_size(1)), 0, x); }");
  const Sizes global{90, 14};
  Sizes local{};
  GIVES(CL_INVALID_KERNEL_ARGS, suggest(queue, note, 2, nullptr, global.data(), local.data()));
  cl_mem seen = buffer({0, 0});
  OK(suggest(queue, with(note, seen), 2, nullptr, global.data(), local.data()));
  OK(clEnqueueNDRangeKernel(queue, note, 2, nullptr, global.data(), nullptr, ALONE));
  CHECK(read(seen) == Ints{static_cast<int>(local[0]), static_cast<int>(local[1])});
  GIVES(CL_INVALID_GLOBAL_WORK_SIZE, suggest(queue, note, 2, nullptr, nullptr, local.data()));
}

TEST_CASE("several devices: a pipe takes its packets along") {
  Rig rig{true};
  REQUIRE(rig.devices.size() > 1);
  cl_command_queue last = rig.make(clCreateCommandQueue, rig.context, rig.devices.back(), 0);
  cl_kernel produce = rig.kernel(
      "kernel void k(write_only pipe int p) { for (int i = 5; i < 8; ++i) write_pipe(p, &i); }",
      "-cl-std=CL2.0");
  cl_kernel consume = rig.kernel(
      "kernel void k(read_only pipe int p, global int* x) { while (read_pipe(p, x) == 0) ++x; }",
      "-cl-std=CL2.0");
  cl_mem pipe = rig.make(clCreatePipe, rig.context, 0, sizeof(int), 4, nullptr);
  cl_mem packets = rig.buffer(Ints(4, 0));
  cl_event produced = nullptr;
  OK(clEnqueueTask(last, Rig::with(produce, pipe), 0, nullptr, &produced));
  rig.own(produced);
  OK(clEnqueueTask(rig.queue, Rig::with(consume, pipe, packets), 1, &produced, nullptr));
  CHECK(rig.read(packets) == Ints{5, 6, 7, 0});
}

}  // namespace
}  // namespace koine::testing
