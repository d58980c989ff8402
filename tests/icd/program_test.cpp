#include <optional>

#include "rig.hpp"
#include "support/os/files.hpp"

namespace koine::testing {
namespace {

struct ProgramRig : Rig {
  template <class T>
  T about(cl_program program, cl_program_build_info name) {
    return ask<T>(clGetProgramBuildInfo, program, device, name);
  }

  static std::vector<unsigned char> binary_of(cl_program program) {
    std::vector<unsigned char> bytes(
        ask<std::size_t>(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES));
    unsigned char* place = bytes.data();
    OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof place, static_cast<void*>(&place),
                        nullptr));
    return bytes;
  }

  /// The same program from its binary. A damaged copy of that is refused.
  cl_program reloaded(cl_program program, cl_program_binary_type type) {
    CHECK(about<cl_uint>(program, CL_PROGRAM_BINARY_TYPE) == type);
    const auto bytes = binary_of(program);
    const unsigned char* first = bytes.data();
    std::size_t size = bytes.size();
    cl_int status = 1;
    cl_program copy = make(clCreateProgramWithBinary, context, 1, &device, &size, &first, &status);
    CHECK(status == CL_SUCCESS);
    CHECK(about<cl_uint>(copy, CL_PROGRAM_BINARY_TYPE) == type);
    CHECK(binary_of(copy) == bytes);
    size /= 2;
    REFUSES(CL_INVALID_BINARY, clCreateProgramWithBinary, context, 1, &device, &size, &first,
            &status);
    CHECK(status == CL_INVALID_BINARY);
    return copy;
  }

  cl_program compiled(const char* text, const char* options = nullptr) {
    cl_program program = source(text);
    OK(clCompileProgram(program, 0, nullptr, options, ALONE, nullptr, nullptr));
    return program;
  }

  cl_program linked(const std::vector<cl_program>& inputs, const char* options = nullptr) {
    return make(clLinkProgram, context, 0, nullptr, options, inputs.size(), inputs.data(), nullptr,
                nullptr);
  }
};

TEST_CASE_FIXTURE(ProgramRig, "building") {
  std::array<const char*, 2> strings{"kernel void a() {}IGNORED",
                                     " kernel void b(int x) { WORD; }"};
  const std::array<std::size_t, 2> lengths{18, 0};
  cl_program program = make(clCreateProgramWithSource, context, 2, strings.data(), lengths.data());
  CHECK(ask<std::string>(clGetProgramInfo, program, CL_PROGRAM_SOURCE) ==
        "kernel void a() {} kernel void b(int x) { WORD; }");
  CHECK(about<cl_int>(program, CL_PROGRAM_BUILD_STATUS) == CL_BUILD_NONE);
  CHECK(ask<std::size_t>(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES) == 0);
  GIVES(CL_INVALID_PROGRAM_EXECUTABLE, clGetProgramInfo(program, CL_PROGRAM_NUM_KERNELS, ALONE));
  REFUSES(CL_INVALID_PROGRAM_EXECUTABLE, clCreateKernel, program, "a");
  GIVES(CL_INVALID_VALUE, clBuildProgram(program, 1, nullptr, "", nullptr, nullptr));
  GIVES(CL_INVALID_VALUE, clBuildProgram(program, 0, nullptr, "", nullptr, this));
  GIVES(CL_INVALID_BUILD_OPTIONS,
        clBuildProgram(program, 0, nullptr, "-no-such-option", nullptr, nullptr));
  GIVES(CL_BUILD_PROGRAM_FAILURE, clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr));
  CHECK(about<cl_int>(program, CL_PROGRAM_BUILD_STATUS) == CL_BUILD_ERROR);
  CHECK(log_of(program).find("WORD") != std::string::npos);

  cl_program told = nullptr;
  OK(clBuildProgram(
      program, 1, &device, "-D WORD=x++",
      [](cl_program built, void* to) { *static_cast<cl_program*>(to) = built; },
      static_cast<void*>(&told)));
  CHECK(told == program);
  CHECK(about<std::string>(program, CL_PROGRAM_BUILD_OPTIONS) == "-D WORD=x++");
  CHECK(ask<std::string>(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES) == "a;b");
  REFUSES(CL_INVALID_KERNEL_NAME, clCreateKernel, program, "c");
  std::array<cl_kernel, 2> kernels{};
  GIVES(CL_INVALID_VALUE, clCreateKernelsInProgram(program, 1, kernels.data(), nullptr));
  OK(clCreateKernelsInProgram(program, 2, kernels.data(), nullptr));
  GIVES(CL_INVALID_OPERATION, clBuildProgram(program, 0, nullptr, "-D WORD=x++", nullptr, nullptr));
  for (cl_kernel kernel : kernels) OK(clReleaseKernel(kernel));
  OK(clBuildProgram(program, 0, nullptr, "-D WORD=x++", nullptr, nullptr));
}

TEST_CASE_FIXTURE(ProgramRig, "compiling and linking, through binaries of each type") {
  cl_program main = source(
      "#include \"my/twice.h\"\nstatic int own(void) { return 1; }\n"
      "kernel void k(global int* x) { *x = twice(*x) + own(); }");
  const std::array headers{source("int twice(int);"), source("#error")};
  std::array<const char*, 2> names{"my/twice.h", "my/twice.h"};
  GIVES(CL_COMPILE_PROGRAM_FAILURE,
        clCompileProgram(main, 0, nullptr, "", ALONE, nullptr, nullptr));
  GIVES(CL_INVALID_VALUE,
        clCompileProgram(main, 0, nullptr, "", 1, nullptr, names.data(), nullptr, nullptr));
  GIVES(CL_INVALID_COMPILER_OPTIONS,
        clCompileProgram(main, 0, nullptr, "-no-such-option", ALONE, nullptr, nullptr));
  OK(clCompileProgram(main, 0, nullptr, "", 2, headers.data(), names.data(), nullptr, nullptr));
  cl_program object = reloaded(main, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
  cl_program helper = compiled(
      "static int own(void) { return N; } int twice(int x) { return own() * x; }", "-DN=2");
  cl_program library =
      reloaded(linked({helper}, "-create-library"), CL_PROGRAM_BINARY_TYPE_LIBRARY);
  cl_program whole = linked({object, library});
  cl_program loaded = reloaded(whole, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
  OK(clBuildProgram(loaded, 0, nullptr, nullptr, nullptr, nullptr));
  cl_mem x = buffer({5});
  for (cl_program program : {whole, loaded}) run(with(make(clCreateKernel, program, "k"), x), 1);
  CHECK(read(x) == Ints{23});

  cl_int status = 0;
  cl_program failed = clLinkProgram(context, 0, nullptr, "", 1, &object, nullptr, nullptr, &status);
  CHECK(status == CL_LINK_PROGRAM_FAILURE);
  REQUIRE(failed != nullptr);
  own(failed);
  CHECK(log_of(failed).find("twice") != std::string::npos);
  for (const char* options : {"-DN=1", "-enable-link-options"}) {
    REFUSES(CL_INVALID_LINKER_OPTIONS, clLinkProgram, context, 0, nullptr, options, 1, &helper,
            nullptr, nullptr);
  }
  REFUSES(CL_INVALID_OPERATION, clLinkProgram, context, 0, nullptr, "", 1, &whole, nullptr,
          nullptr);
  const std::array uneven{helper, headers[0]};
  REFUSES(CL_INVALID_OPERATION, clLinkProgram, context, 0, nullptr, "", 2, uneven.data(), nullptr,
          nullptr);
  REFUSES(CL_INVALID_VALUE, clLinkProgram, context, 0, nullptr, "", 0, nullptr, nullptr, nullptr);
  GIVES(CL_INVALID_OPERATION, clCompileProgram(object, 0, nullptr, "", ALONE, nullptr, nullptr));
}

constexpr const char* parameters_source = R"(
typedef struct { int a, b; } Pair;
kernel __attribute__((reqd_work_group_size(2, 1, 1)))
void k(global const float* restrict a, constant unsigned int* b, local volatile int4* c, Pair d,
       write_only image2d_t e, sampler_t f, read_only pipe int g, queue_t h) {})";

TEST_CASE_FIXTURE(ProgramRig, "the kept object and library of format 1 link and run") {
  const auto kept = [&](const std::string& name, cl_program_binary_type type) {
    const std::string bytes = os::read_file(KOINE_KEPT_FILES "/" + name);
    const auto* first = reinterpret_cast<const unsigned char*>(bytes.data());
    const std::size_t size = bytes.size();
    return reloaded(make(clCreateProgramWithBinary, context, 1, &device, &size, &first, nullptr),
                    type);
  };
  cl_program whole = linked({kept("version1.object", CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT),
                             kept("version1.library", CL_PROGRAM_BINARY_TYPE_LIBRARY)});
  cl_mem x = buffer({0});
  run(with(make(clCreateKernel, whole, "k"), x), 1);
  CHECK(read(x) == Ints{54321});
}

TEST_CASE_FIXTURE(ProgramRig, "a compiled object keeps its includes as they were") {
  const TemporaryFolder folder;
  const std::string options = "-I \"" + folder.path() + '"';
  folder.write("n.h", "#define N 1");
  cl_program first = compiled("#include <n.h>\nint first(void) { return N; }", options.c_str());
  folder.write("n.h", "#define N 20");
  cl_program second = compiled(
      "#include <n.h>\nint first(void); kernel void k(global int* x) { *x = first() + N; }",
      options.c_str());
  folder.write("n.h", "#error");
  cl_program whole = linked({reloaded(first, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT), second});
  cl_mem x = buffer({0});
  run(with(make(clCreateKernel, whole, "k"), x), 1);
  CHECK(read(x) == Ints{21});

  cl_program loaded = reloaded(whole, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
  OK(clBuildProgram(loaded, 0, nullptr, nullptr, nullptr, nullptr));
  x = buffer({0});
  run(with(make(clCreateKernel, loaded, "k"), x), 1);
  CHECK(read(x) == Ints{21});
}

TEST_CASE_FIXTURE(ProgramRig, "an executable's binary can be had once its includes are gone") {
  std::optional<TemporaryFolder> folder{std::in_place};
  folder->write("step.h", "#define STEP 4\n");
  cl_program program = build("#include \"step.h\"\nkernel void k(global int* x) { *x += STEP; }",
                             ("-I " + folder->path()).c_str());
  folder.reset();
  cl_mem value = buffer({1});
  cl_program again = reloaded(program, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
  OK(clBuildProgram(again, 0, nullptr, nullptr, nullptr, nullptr));
  run(with(make(clCreateKernel, again, "k"), value), 1);
  CHECK(read(value) == Ints{5});
}

TEST_CASE_FIXTURE(Rig, "overloads are linked by their types, and half keeps its name") {
  std::vector<cl_program> objects;
  for (const char* text : {"F(int x) { return 1; } F(float x) { return 20; }",
                           "F(int); F(float); kernel void k(global int* x, global half* h) { *x = "
                           "f(1) + f(1.0f); }"}) {
    OK(clCompileProgram(objects.emplace_back(source(text)), 0, nullptr,
                        "-D \"F=__attribute__((overloadable)) int f\"", ALONE, nullptr, nullptr));
  }
  cl_kernel k =
      make(clCreateKernel,
           make(clLinkProgram, context, 0, nullptr, "", 2, objects.data(), nullptr, nullptr), "k");
  cl_mem x = buffer({0});
  run(with(k, x, x), 1);
  CHECK(read(x) == Ints{21});
  CHECK(ask<std::string>(clGetKernelArgInfo, k, 1, CL_KERNEL_ARG_TYPE_NAME) == "half*");
}

TEST_CASE_FIXTURE(Rig, "a kernel describes itself and its arguments") {
  cl_kernel k = kernel(parameters_source, "-cl-std=CL2.0 -cl-kernel-arg-info");
  CHECK(ask<std::string>(clGetKernelInfo, k, CL_KERNEL_ATTRIBUTES) ==
        "reqd_work_group_size(2,1,1)");
  CHECK(ask<Sizes>(clGetKernelWorkGroupInfo, k, nullptr, CL_KERNEL_COMPILE_WORK_GROUP_SIZE) ==
        Sizes{2, 1, 1});
  GIVES(CL_INVALID_VALUE, clGetKernelWorkGroupInfo(k, device, CL_KERNEL_GLOBAL_WORK_SIZE, ALONE));
  constexpr cl_uint global = CL_KERNEL_ARG_ADDRESS_GLOBAL;
  constexpr cl_uint own = CL_KERNEL_ARG_ADDRESS_PRIVATE;
  constexpr cl_uint none = CL_KERNEL_ARG_ACCESS_NONE;
  cl_uint index = 0;
  for (const auto& [type, space, access, qualifiers] :
       std::vector<std::tuple<std::string, cl_uint, cl_uint, cl_ulong>>{
           {"float*", global, none, CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT},
           {"uint*", CL_KERNEL_ARG_ADDRESS_CONSTANT, none, CL_KERNEL_ARG_TYPE_CONST},
           {"int4*", CL_KERNEL_ARG_ADDRESS_LOCAL, none, CL_KERNEL_ARG_TYPE_VOLATILE},
           {"Pair", own, none, 0},
           {"image2d_t", global, CL_KERNEL_ARG_ACCESS_WRITE_ONLY, 0},
           {"sampler_t", own, none, 0},
           {"int", global, CL_KERNEL_ARG_ACCESS_READ_ONLY, CL_KERNEL_ARG_TYPE_PIPE},
           {"queue_t", own, none, 0}}) {
    CHECK(ask<std::string>(clGetKernelArgInfo, k, index, CL_KERNEL_ARG_TYPE_NAME) == type);
    CHECK(ask<cl_uint>(clGetKernelArgInfo, k, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER) == space);
    CHECK(ask<cl_uint>(clGetKernelArgInfo, k, index, CL_KERNEL_ARG_ACCESS_QUALIFIER) == access);
    CHECK(ask<cl_ulong>(clGetKernelArgInfo, k, index, CL_KERNEL_ARG_TYPE_QUALIFIER) == qualifiers);
    CHECK(ask<std::string>(clGetKernelArgInfo, k, index, CL_KERNEL_ARG_NAME)[0] ==
          "abcdefgh"[index]);
    ++index;
  }
  GIVES(CL_INVALID_ARG_INDEX, clGetKernelArgInfo(k, index, CL_KERNEL_ARG_NAME, ALONE));

  cl_mem x = buffer({1});
  const cl_image_format format{CL_R, CL_FLOAT};
  cl_mem readable = make(clCreateImage2D, context, CL_MEM_READ_ONLY, &format, 1, 1, 0, nullptr);
  cl_mem null = nullptr;
  for (const auto& [status, at, size, value] :
       std::vector<std::tuple<cl_int, cl_uint, std::size_t, void*>>{
           {CL_SUCCESS, 0, 8, nullptr},
           {CL_SUCCESS, 1, 8, &null},
           {CL_SUCCESS, 2, 4096, nullptr},
           {CL_INVALID_ARG_INDEX, 8, 8, &x},
           {CL_INVALID_ARG_SIZE, 0, 4, &x},
           {CL_INVALID_MEM_OBJECT, 0, 8, &queue},
           {CL_INVALID_ARG_VALUE, 2, 8, &x},
           {CL_INVALID_ARG_SIZE, 2, 0, nullptr},
           {CL_INVALID_ARG_SIZE, 3, 4, &x},
           {CL_INVALID_ARG_VALUE, 3, 8, nullptr},
           {CL_INVALID_ARG_VALUE, 4, 8, &readable},
           {CL_INVALID_MEM_OBJECT, 4, 8, &null},
           {CL_INVALID_SAMPLER, 5, 8, &null},
           {CL_INVALID_SAMPLER, 5, 8, nullptr},
           {CL_INVALID_MEM_OBJECT, 0, 8, &readable},
           {CL_INVALID_MEM_OBJECT, 4, 8, &x},
           {CL_INVALID_MEM_OBJECT, 4, 8, nullptr},
           {CL_INVALID_MEM_OBJECT, 6, 8, &x},
           {CL_INVALID_DEVICE_QUEUE, 7, 8, nullptr},
           {CL_INVALID_DEVICE_QUEUE, 7, 8, &queue}}) {
    GIVES(status, clSetKernelArg(k, at, size, value));
  }
  CHECK(ask<cl_ulong>(clGetKernelWorkGroupInfo, k, device, CL_KERNEL_LOCAL_MEM_SIZE) >= 4096);
}

TEST_CASE_FIXTURE(Rig, "ranges") {
  cl_kernel add = kernel(add_source);
  cl_mem x = buffer(Ints(6));
  const auto launch = [&](cl_kernel k, cl_uint dimensions, Sizes offset, Sizes global,
                          Sizes local) {
    return clEnqueueNDRangeKernel(queue, k, dimensions, offset.data(), global.data(), local.data(),
                                  ALONE);
  };
  GIVES(CL_INVALID_KERNEL_ARGS, launch(add, 1, {}, {2}, {1}));
  with(add, x, 1);
  const auto widest = ask<Sizes>(clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_ITEM_SIZES);
  GIVES(CL_INVALID_WORK_DIMENSION, launch(add, 0, {}, {2}, {1}));
  GIVES(CL_INVALID_WORK_DIMENSION, launch(add, 4, {}, {2}, {1}));
  GIVES(CL_INVALID_GLOBAL_OFFSET, launch(add, 1, {SIZE_MAX}, {2}, {1}));
  GIVES(CL_INVALID_WORK_ITEM_SIZE, launch(add, 1, {}, {widest[0] + 1}, {widest[0] + 1}));
  GIVES(CL_INVALID_WORK_GROUP_SIZE, launch(add, 3, {}, widest, widest));
  GIVES(CL_INVALID_WORK_GROUP_SIZE, launch(add, 1, {}, {5}, {2}));
  GIVES(CL_INVALID_WORK_GROUP_SIZE,
        launch(with(kernel(add_source, "-cl-std=CL2.0 -cl-uniform-work-group-size"), x, 1), 1, {},
               {5}, {2}));
  GIVES(CL_INVALID_GLOBAL_WORK_SIZE, launch(add, 2, {}, {SIZE_MAX, 2}, {1, 1}));
  GIVES(CL_INVALID_WORK_GROUP_SIZE, launch(add, 1, {}, {2}, {0}));
  cl_kernel fixed = kernel("__attribute__((reqd_work_group_size(2, 1, 1))) kernel void k() {}");
  GIVES(CL_INVALID_WORK_GROUP_SIZE, launch(fixed, 1, {}, {4}, {4}));
  GIVES(CL_INVALID_WORK_GROUP_SIZE,
        clEnqueueNDRangeKernel(queue, fixed, 1, nullptr, Sizes{3}.data(), nullptr, ALONE));
  OK(launch(fixed, 1, {}, {4}, {2}));
  // A launch that is held back is refused at once too.
  cl_event gate = make(clCreateUserEvent, context);
  GIVES(CL_INVALID_WORK_GROUP_SIZE, clEnqueueNDRangeKernel(queue, add, 3, nullptr, widest.data(),
                                                           widest.data(), 1, &gate, nullptr));
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  OK(launch(add, 1, {}, {0}, {2}));
  OK(launch(add, 1, {4}, {2}, {2}));
  OK(launch(with(kernel(add_source, "-cl-std=CL3.0"), x, 10), 1, {}, {5}, {2}));
  cl_kernel clone = make(clCloneKernel, add);
  with(add, x, 1000);
  OK(clEnqueueTask(queue, clone, ALONE));
  CHECK(read(x) == Ints{11, 10, 10, 10, 11, 1});
}

TEST_CASE_FIXTURE(Rig, "sub-group queries agree with what the kernel sees") {
  cl_kernel k = kernel(
      "kernel void k(global int* x) { x[0] = get_max_sub_group_size(); x[1] = "
      "get_num_sub_groups(); }",
      "-cl-std=CL2.0");
  const std::array<std::size_t, 2> local{35, 2};
  cl_mem x = buffer({0, 0});
  OK(clEnqueueNDRangeKernel(queue, with(k, x), 2, nullptr, local.data(), local.data(), ALONE));
  const auto query = [&](cl_uint name) {
    return static_cast<int>(
        ask<std::size_t>(clGetKernelSubGroupInfo, k, device, name, sizeof local, local.data()));
  };
  const int lanes = query(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE);
  CHECK(read(x) == Ints{lanes, query(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE)});
  CHECK(query(CL_KERNEL_COMPILE_NUM_SUB_GROUPS) == 0);
  for (const std::size_t count : {2, query(CL_KERNEL_MAX_NUM_SUB_GROUPS) + 1}) {
    Sizes size{9, 9, 9};
    OK(clGetKernelSubGroupInfo(k, device, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, 8, &count, 16,
                               size.data(), nullptr));
    CHECK(size == (count == 2 ? Sizes{count * lanes, 1, 9} : Sizes{0, 0, 9}));
  }
  GIVES(CL_INVALID_VALUE, clGetKernelSubGroupInfo(k, device, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE,
                                                  8, nullptr, ALONE));
}

TEST_CASE_FIXTURE(ProgramRig, "program-scope variables last between launches") {
  cl_program program = build("global int n[8] = {3}; kernel void k(global int* x) { *x = n[0]++; }",
                             "-cl-std=CL2.0");
  CHECK(about<std::size_t>(program, CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE) >= 32);
  cl_mem x = buffer({0});
  for (int i = 0; i < 2; ++i) run(with(make(clCreateKernel, program, "k"), x), 1);
  CHECK(read(x) == Ints{4});
}

}  // namespace
TEST_CASE_FIXTURE(ProgramRig, "C++ for OpenCL builds, and a kernel reports its own sub-groups") {
  CHECK(ask<cl_version>(clGetDeviceInfo, device, CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT) ==
        CL_MAKE_VERSION(1, 0, 0));
  cl_program program = build(R"(
    template <int N> __attribute__((intel_reqd_sub_group_size(4)))
    kernel void k(global int* x) { *x = [] { return N * get_max_sub_group_size(); }(); })",
                             "-cl-std=CLC++");
  cl_kernel instance = make(clCreateKernel, program, "k<3>");
  cl_mem seen = buffer({0});
  run(with(instance, seen), 1);
  CHECK(read(seen) == Ints{12});
  const std::size_t items = 8;
  CHECK(ask<std::size_t>(clGetKernelSubGroupInfo, instance, device,
                         CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, sizeof items, &items) == 2);
}

}  // namespace koine::testing
