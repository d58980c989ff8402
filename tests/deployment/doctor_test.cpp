// `koine doctor` and the API's advice, on machines that are broken on purpose.

#include <filesystem>

#include "set_up.hpp"
#include "support/opencl_drivers.hpp"
#include "support/os/files.hpp"

namespace koine::deployment {
namespace {

using Phrases = std::initializer_list<std::string_view>;

class BrokenMachine {
 public:
  explicit BrokenMachine(std::string backend) : backend_{std::move(backend)} {
    folder.write("vendors/README", "");
  }

  void set(const std::string& name, const std::string& value) {
    settings_.push_back(name + '=' + value);
  }

  void add_gpu(const std::string& vendor, const std::string& kernel_driver) const {
    const std::string place = "sys/bus/pci/devices/0000:01:00.0/";
    folder.write(place + "vendor", vendor + '\n');
    folder.write(place + "class", "0x030200\n");
    if (kernel_driver.empty()) return;
    std::filesystem::create_symlink("../" + kernel_driver, folder.path() + '/' + place + "driver");
  }

  void add_closed_file(const std::string& path) const {
    std::filesystem::permissions(folder.write(path, ""), std::filesystem::perms::none);
    obey_permissions_in_children();
  }

  void add_driver(const std::string& library) const {
    folder.write("vendors/broken.icd", library + '\n');
  }

  void add_sound_drivers() const {
    for (const auto& [file, library, is_misread] : chosen_opencl_drivers()) {
      folder.write("vendors/" + std::filesystem::path{library}.filename().string() + ".icd",
                   library);
    }
  }

  void check_doctor(int status, Phrases phrases) const {
    const os::ProcessResult result = run_koine({"doctor", "--backend", backend_}, settings_);
    CHECK_MESSAGE(result.exit_status == status, result.output);
    check_says(result.output, phrases);
  }

  /// Doctor says these, and so does the error of a program that finds no device.
  void check_no_device(Phrases phrases) const {
    check_doctor(1, phrases);
    const std::string error =
        run_koine({"run", test_file("kept/features.cl"), "--global", "1", "--backend", backend_},
                  settings_)
            .errors;
    check_says(error, phrases);
    check_says(error, {"device was found", "koine doctor"});
  }

  testing::TemporaryFolder folder;

 private:
  std::string backend_;
  Words settings_{"KOINE_SYSTEM_ROOT=" + folder.path(),
                  "OCL_ICD_FILENAMES=", "OCL_ICD_VENDORS=" + folder.path() + "/vendors"};
};

std::string broken_driver(const std::string& fault) {
  return std::string{KOINE_BROKEN_DRIVERS} + "/libbroken_" + fault + ".so";
}

}  // namespace

TEST_SUITE("doctor.opencl") {
  TEST_CASE("a sound machine") {
    const BrokenMachine machine{"opencl"};
    machine.add_sound_drivers();
    machine.check_doctor(0, {"libOpenCL", "names libpocl", "device 0", "built, run and checked"});
  }

  TEST_CASE("no loader") {
    BrokenMachine machine{"opencl"};
    machine.set("KOINE_OPENCL_LIBRARY", "/nonexistent/libOpenCL.so");
    machine.check_no_device({"/nonexistent/libOpenCL.so", "ocl-icd-libopencl1"});
  }

  TEST_CASE("no driver file") {
    const BrokenMachine machine{"opencl"};
    machine.check_no_device(
        {"no driver file", machine.folder.path() + "/vendors", "pocl-opencl-icd"});
  }

  TEST_CASE("a broken driver is explained, and hides no other") {
    const auto check = [](const std::string& library, Phrases phrases) {
      const BrokenMachine machine{"opencl"};
      machine.add_driver(library);
      machine.check_no_device(phrases);
      machine.add_sound_drivers();
      machine.check_doctor(0, phrases);
    };
    check("libgone.so", {"broken.icd names libgone.so, which is missing", "Reinstall"});
    check("", {"broken.icd names no library"});
    check(broken_driver("dependency"), {"will not load", "libbroken_needed.so"});
    check(test_file("kept/features.cl"), {"will not load", "ELF"});
    check("libm.so.6", {"is no OpenCL driver"});
    check(broken_driver("no_platform"), {"offers no platform", "hardware"});
    check(broken_driver("no_device"), {"'Broken' has no device", "hardware"});
    check(broken_driver("too_old"), {"Antique", "OpenCL 1.1", "too old", "needs OpenCL 1.2"});
  }

  TEST_CASE("a driver that ends the process is named, and the others are examined") {
    for (const auto& [fault, ending] : {std::pair{"crash", "signal 9"}, {"exit", "status 0"}}) {
      const BrokenMachine machine{"opencl"};
      machine.add_driver(broken_driver(fault));
      machine.add_sound_drivers();
      machine.check_doctor(1, {ending, "remove " + machine.folder.path() + "/vendors/broken.icd",
                               "built, run and checked"});
    }
  }

  TEST_CASE("a driver file as an editor may save it works, and its fault is named") {
    // Other drivers may be installed with no hardware to run on.
    const auto drivers = chosen_opencl_drivers();
    const auto pocl = std::ranges::find_if(drivers, [](const OpenclDriver& driver) {
      return driver.library.find("pocl") != std::string::npos;
    });
    REQUIRE(pocl != drivers.end());
    const std::string library = pocl->library;
    for (const std::string& line : {library + '\r', library + ' ', "\xEF\xBB\xBF" + library}) {
      const BrokenMachine machine{"opencl"};
      machine.add_driver(line);
      machine.check_doctor(0, {"a BOM, a carriage return or spaces", "built, run and checked"});
    }
  }

  TEST_CASE("a GPU without its OpenCL driver, or without permission") {
    const BrokenMachine machine{"opencl"};
    machine.add_gpu("0x8086", "i915");
    machine.folder.write("dev/dri/renderD128", "");
    machine.check_no_device({"Intel GPU has no OpenCL driver", "intel-opencl-icd"});
    machine.add_closed_file("dev/dri/renderD128");
    machine.check_no_device({"no permission", "renderD128"});
  }

  TEST_CASE("without koine-compiler it says that no kernel was run") {
    BrokenMachine machine{"opencl"};
    machine.add_sound_drivers();
    machine.set("KOINE_COMPILER", "/nonexistent");
    machine.check_doctor(0, {"No kernel was run", ".kbin"});
  }
}

TEST_SUITE("doctor.cuda") {
  TEST_CASE("a sound machine") {
    BrokenMachine{"cuda"}.check_doctor(
        0, {"libemulated_cuda", "CUDA 1", "libemulated_nvrtc", "2 devices work"});
  }

  TEST_CASE("no driver") {
    BrokenMachine machine{"cuda"};
    machine.set("KOINE_CUDA_LIBRARY", "libcuda.so.none");
    SUBCASE("and no GPU") { machine.check_no_device({"libcuda.so.none", "no NVIDIA GPU"}); }
    SUBCASE("for a GPU") {
      machine.add_gpu("0x10de", "");
      machine.check_no_device({"0000:01:00.0 has no kernel driver", "Install NVIDIA's driver"});
    }
    SUBCASE("but nouveau") {
      machine.add_gpu("0x10de", "nouveau");
      machine.check_no_device({"nouveau", "Install NVIDIA's driver"});
    }
    SUBCASE("in a container") {
      machine.add_gpu("0x10de", "nvidia");
      machine.check_no_device({"/dev/nvidiactl is missing", "--gpus all"});
    }
    SUBCASE("but the kernel's") {
      machine.add_gpu("0x10de", "nvidia");
      machine.folder.write("dev/nvidiactl", "");
      machine.check_no_device({"libcuda1"});
    }
  }

  TEST_CASE("a driver that does not start") {
    BrokenMachine machine{"cuda"};
    machine.add_gpu("0x10de", "nvidia");
    machine.folder.write("dev/nvidiactl", "");
    machine.set("KOINE_EMULATOR_FAIL", "cuInit:1:100");
    SUBCASE("no permission") {
      machine.add_closed_file("dev/nvidiactl");
      machine.check_no_device({"no permission", "nvidiactl"});
    }
    SUBCASE("hidden GPUs") {
      machine.set("CUDA_VISIBLE_DEVICES", "7");
      machine.check_no_device({"CUDA_VISIBLE_DEVICES is '7'"});
    }
    SUBCASE("updated without a restart") {
      machine.set("KOINE_EMULATOR_FAIL", "cuInit:1:803");
      machine.check_no_device({"kernel module", "restart"});
    }
    SUBCASE("the toolkit's stub") {
      machine.set("KOINE_EMULATOR_FAIL", "cuInit:1:34");
      machine.check_no_device({"stub", "LD_LIBRARY_PATH"});
    }
  }

  TEST_CASE("too old") {
    BrokenMachine machine{"cuda"};
    SUBCASE("the driver") {
      machine.set("KOINE_EMULATOR_VERSION", "11040");
      machine.check_no_device({"CUDA 11.4", "too old", "525"});
    }
    SUBCASE("the GPU") {
      machine.set("KOINE_EMULATOR_CAPABILITY", "5");
      machine.check_no_device({"sm_50", "too old", "--backend opencl"});
    }
  }

  TEST_CASE("NVRTC") {
    BrokenMachine machine{"cuda"};
    SUBCASE("missing") {
      machine.set("KOINE_NVRTC_LIBRARY", "libnvrtc.so.none");
      machine.check_doctor(1, {"FAILS", "libnvrtc.so.none", "CUDA Toolkit"});
    }
    SUBCASE("newer than the driver") {
      machine.set("KOINE_EMULATOR_VERSION", "12020");
      machine.set("KOINE_EMULATOR_FAIL", "cuModuleLoadData:1:200");
      machine.check_doctor(1, {"FAILS", "newer driver", "compiled by /", "libemulated_nvrtc",
                               "the driver is CUDA 12.2", "built, run and checked"});
    }
  }
}

TEST_SUITE("doctor.hip") {
  TEST_CASE("each fault") {
    BrokenMachine machine{"hip"};
    machine.add_gpu("0x1002", "amdgpu");
    machine.folder.write("dev/kfd", "");
    SUBCASE("none") { machine.check_doctor(0, {"libemulated_hiprtc", "2 devices work"}); }
    SUBCASE("no runtime") {
      machine.set("KOINE_HIP_LIBRARY", "libamdhip64.so.none");
      machine.check_no_device({"Install ROCm"});
    }
    SUBCASE("no permission") {
      machine.add_closed_file("dev/kfd");
      machine.set("KOINE_EMULATOR_FAIL", "hipGetDeviceCount:1:100");
      machine.check_no_device({"no permission", "/dev/kfd"});
    }
    SUBCASE("a GPU that ROCm does not take") {
      machine.set("KOINE_EMULATOR_FAIL", "hipGetDeviceCount:1:100");
      machine.check_no_device({"too old or too new", "rocminfo"});
    }
    SUBCASE("an old runtime") {
      machine.set("KOINE_EMULATOR_VERSION", "40521322");
      machine.check_no_device({"HIP 4.5", "too old"});
    }
    SUBCASE("no hiprtc") {
      machine.set("KOINE_HIPRTC_LIBRARY", "libhiprtc.so.none");
      machine.check_doctor(1, {"FAILS", "libhiprtc.so.none", "ROCm"});
    }
  }
}

}  // namespace koine::deployment
