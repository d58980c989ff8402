// Finding drivers and vendors' libraries, and being one.

#include "set_up.hpp"

#include <CL/cl_icd.h>

#include "support/opencl_drivers.hpp"
#include "support/os/shared_library.hpp"
#include "support/os/vendors.hpp"
#include "support/text.hpp"

namespace koine::testing {
namespace {

/// For this process alone, HKEY_LOCAL_MACHINE is a key of the user's that starts empty.
class PrivateRegistry {
 public:
  PrivateRegistry() {
    REQUIRE(::RegCreateKeyExW(HKEY_CURRENT_USER, name_.c_str(), 0, nullptr, REG_OPTION_VOLATILE,
                              KEY_ALL_ACCESS, nullptr, &key_, nullptr) == ERROR_SUCCESS);
    REQUIRE(::RegOverridePredefKey(HKEY_LOCAL_MACHINE, key_) == ERROR_SUCCESS);
  }
  PrivateRegistry(const PrivateRegistry&) = delete;
  ~PrivateRegistry() {
    ::RegOverridePredefKey(HKEY_LOCAL_MACHINE, nullptr);
    ::RegCloseKey(key_);
    ::RegDeleteTreeW(HKEY_CURRENT_USER, name_.c_str());
  }

  void list_driver(const std::string& library, DWORD is_off = 0) const {
    HKEY vendors = nullptr;
    ::RegCreateKeyExW(key_, LR"(SOFTWARE\Khronos\OpenCL\Vendors)", 0, nullptr, REG_OPTION_VOLATILE,
                      KEY_ALL_ACCESS, nullptr, &vendors, nullptr);
    CHECK(::RegSetKeyValueW(vendors, nullptr, os::widened(library).c_str(), REG_DWORD, &is_off,
                            sizeof is_off) == ERROR_SUCCESS);
    ::RegCloseKey(vendors);
  }

 private:
  std::wstring name_ = LR"(Software\koine-test-)" + std::to_wstring(::GetCurrentProcessId());
  HKEY key_ = nullptr;
};

Words file_names(Words paths) {
  for (std::string& path : paths) path = os::text_of(os::path_of(path).filename());
  return paths;
}

}  // namespace

TEST_SUITE("libraries") {
  TEST_CASE("a library is looked for in PATH, but not in the working folder") {
    const TemporaryFolder folder;
    folder.write(foreign_name + "/vendor.dll", os::read_file(built("koine-test-driver.dll")));
    const std::string place =
        os::text_of(absolute(os::path_of(folder.path() + '/' + foreign_name)));
    {
      const WorkingFolder inside{place};
      CHECK(os::SharedLibrary{"", {"vendor.dll"}}.is_missing());
    }
    const Variable path{"PATH", ";;" + place};
    const os::SharedLibrary library{"", {"absent.dll", "vendor.dll"}};
    CHECK((library.find<void()>("clGetExtensionFunctionAddress") != nullptr));
    CHECK(library.path().ends_with(foreign_name + "\\vendor.dll"));
    CHECK(os::loaded_library("vendor") == library.path());
    ::FreeLibrary(::GetModuleHandleW(L"vendor.dll"));
  }

  TEST_CASE("a damaged library is told from a missing one") {
    const TemporaryFolder folder;
    const os::SharedLibrary library{
        "KOINE_UNSET", {"absent.dll", folder.write("bad.dll", std::string(4096, 'x'))}};
    CHECK_FALSE(library.is_missing());
    const std::string text = library.explain_absence("It");
    CHECK(contains(text, "not found: absent.dll"));
    CHECK(contains(text, "bad.dll: it is damaged"));
  }

  TEST_CASE("toolkits are found by their variables, and then by version") {
    const TemporaryFolder folder;
    for (const char* file :
         {"AMD/ROCm/6.2/bin/hiprtc0602.dll", "AMD/ROCm/6.2/bin/hiprtc-builtins0602.dll",
          "AMD/ROCm/6.10/bin/hiprtc0610.dll", "named/bin/hiprtc0507.dll",
          "named/bin/hiprtc0702.dll", "named/bin/HIPRTC07013.DLL",
          "NVIDIA GPU Computing Toolkit/CUDA/v12.4/a",
          "NVIDIA GPU Computing Toolkit/CUDA/v13.0/a"}) {
      folder.write(file, "");
    }
    const Variable programs{"ProgramFiles", folder.path()}, path{"PATH", ""}, rocm{"ROCM_PATH", ""};
    const Variable hip{"HIP_PATH", folder.path() + "/named"}, home{"CUDA_HOME", ""},
        cuda{"CUDA_PATH", "C:\\cuda"};
    CHECK(joined(file_names(os::hiprtc_locations()), " ") ==
          "HIPRTC07013.DLL hiprtc0702.dll hiprtc0507.dll hiprtc.dll hiprtc0610.dll hiprtc0602.dll");
    CHECK(os::hiprtc_of("amdhip64_7.dll", 7, 13).back() == "hiprtc07013.dll");
    CHECK(os::nvrtc_locations().front() == R"(C:\cuda\bin\x64\nvrtc64_130_0.dll)");
    CHECK(os::nvrtc_locations().back().ends_with(R"(v12.4\bin\nvrtc64_120_0.dll)"));
  }

  TEST_CASE("OpenCL's drivers are those that the registry lists and has not turned off") {
    const PrivateRegistry registry;
    registry.list_driver("C:\\" + foreign_name + ".dll");
    registry.list_driver("C:\\off.dll", 1);
    registry.list_driver("C:\\koine\\koine-icd.dll");
    const Variable files{"OCL_ICD_FILENAMES", "D:\\a.dll;E:\\b.dll"};
    CHECK(joined(chosen_opencl_drivers(), " ", [](const auto& driver) { return driver.library; }) ==
          "D:\\a.dll E:\\b.dll C:\\" + foreign_name + ".dll");
  }
}

// It needs a process in which Koine has not looked for devices yet.
TEST_SUITE("platform") {
  TEST_CASE("Koine's platform runs a kernel on a driver of the registry") {
    const PrivateRegistry registry;
    registry.list_driver(built("koine-icd.dll"));
    registry.list_driver(built("koine-test-driver.dll"));
    const os::SharedLibrary library{"", {built("koine-icd.dll")}};
    auto* list = library.find<decltype(clGetPlatformIDs)>("clIcdGetPlatformIDsKHR");
    REQUIRE((list != nullptr));
    // As a loader does when it ends.
    ::FreeLibrary(::GetModuleHandleW(L"koine-icd.dll"));

    cl_platform_id platform = nullptr;
    REQUIRE(list(1, &platform, nullptr) == CL_SUCCESS);
    const cl_icd_dispatch& cl = **reinterpret_cast<const cl_icd_dispatch* const*>(platform);
    cl_device_id device = nullptr;
    REQUIRE(cl.clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, nullptr) == CL_SUCCESS);
    CHECK(os::is_library_loaded("koine-test-driver.dll"));
    cl_context context = cl.clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    cl_command_queue queue = cl.clCreateCommandQueue(context, device, 0, nullptr);
    const char* source =
        "kernel void k(global long* p) { p[get_global_id(0)] = 1L << 40 + get_global_id(0); }";
    cl_program program = cl.clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
    REQUIRE(cl.clBuildProgram(program, 0, nullptr, "", nullptr, nullptr) == CL_SUCCESS);
    cl_kernel kernel = cl.clCreateKernel(program, "k", nullptr);
    std::vector<std::int64_t> values(2);
    cl_mem buffer = cl.clCreateBuffer(context, 0, 16, nullptr, nullptr);
    const std::size_t size = values.size();
    CHECK(cl.clSetKernelArg(kernel, 0, sizeof(cl_mem), static_cast<void*>(&buffer)) == CL_SUCCESS);
    CHECK(cl.clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &size, nullptr, 0, nullptr,
                                    nullptr) == CL_SUCCESS);
    CHECK(cl.clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 16, values.data(), 0, nullptr,
                                 nullptr) == CL_SUCCESS);
    CHECK(values == std::vector<std::int64_t>{1LL << 40, 1LL << 41});
  }
}

}  // namespace koine::testing
