// The stand-in for hiprtc.

#include <hip/hiprtc.h>

#include <algorithm>

#include "compiler/host_compiler.hpp"
#include "support/os/linux/toolkits.hpp"

struct _hiprtcProgram : koine::emulator::Compilation {};

namespace {

/// ROCm 7 made these lists constant.
template <class List>
List list_type_of(hiprtcResult (*)(hiprtcProgram, int, List));
using Strings = decltype(list_type_of(hiprtcCompileProgram));

}  // namespace

const char* hiprtcGetErrorString(hiprtcResult result) {
  return result == HIPRTC_SUCCESS ? "HIPRTC_SUCCESS" : "HIPRTC_ERROR_COMPILATION";
}

hiprtcResult hiprtcCreateProgram(hiprtcProgram* program, const char* source, const char*, int,
                                 Strings, Strings) {
  *program = new _hiprtcProgram{{.source = source}};
  return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcDestroyProgram(hiprtcProgram* program) {
  delete *program;
  return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcCompileProgram(hiprtcProgram program, int count, Strings options) {
  const koine::emulator::RealCompiler real{
      {"KOINE_REAL_HIPRTC_LIBRARY",
       koine::os::library_locations(
           {"libhiprtc.so.7", "libhiprtc.so.6", "libhiprtc.so.5", "libamdhip64.so.5"},
           {"HIP_PATH", "ROCM_PATH"}, "/opt/rocm")},
      "hiprtc"};
  // Code for other GPUs cannot run here, and an old hiprtc aborts on those that it does not know.
  const bool can_run = std::any_of(options, options + count, [](std::string_view option) {
    return option.ends_with("=gfx90a");
  });
  return program->compile("hip.hpp", {options, options + count}, can_run ? &real : nullptr)
             ? HIPRTC_SUCCESS
             : HIPRTC_ERROR_COMPILATION;
}

hiprtcResult hiprtcGetProgramLogSize(hiprtcProgram program, size_t* size) {
  *size = program->log.size();
  return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcGetProgramLog(hiprtcProgram program, char* log) {
  std::ranges::copy(program->log, log);
  return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcGetCodeSize(hiprtcProgram program, size_t* size) {
  *size = program->image.size();
  return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcGetCode(hiprtcProgram program, char* code) {
  std::ranges::copy(program->image, code);
  return HIPRTC_SUCCESS;
}
