// The stand-in for NVRTC.

#pragma GCC visibility push(default)
#include <nvrtc.h>
#pragma GCC visibility pop

#include <algorithm>
#include <array>

#include "compiler/host_compiler.hpp"
#include "support/formatted.hpp"
#include "support/os/linux/toolkits.hpp"

struct _nvrtcProgram : koine::emulator::Compilation {};

namespace {

constexpr std::array architectures{75, 80, 86, 89, 90};

const koine::emulator::RealCompiler& real_nvrtc() {
  static const koine::emulator::RealCompiler real{
      {"KOINE_REAL_NVRTC_LIBRARY",
       koine::os::library_locations({"libnvrtc.so.13", "libnvrtc.so.12"},
                                    {"CUDA_HOME", "CUDA_PATH"}, "/usr/local/cuda")},
      "nvrtc"};
  return real;
}

/// It looks for this library by its bare name.
void open_real_builtins() {
  int major = 0;
  int minor = 0;
  nvrtcVersion(&major, &minor);
  const std::string& path = real_nvrtc().library().path();
  const koine::os::SharedLibrary builtins{
      "KOINE_NVRTC_BUILTINS_LIBRARY",
      {koine::formatted("{}/libnvrtc-builtins.so.{}.{}", path.substr(0, path.rfind('/')), major,
                        minor)}};
}

nvrtcResult give_size(const std::string& text, std::size_t* size) {
  *size = text.size();
  return NVRTC_SUCCESS;
}

template <class Range, class Element>
nvrtcResult give(const Range& range, Element* target) {
  std::ranges::copy(range, target);
  return NVRTC_SUCCESS;
}

}  // namespace

const char* nvrtcGetErrorString(nvrtcResult result) {
  return result == NVRTC_SUCCESS ? "NVRTC_SUCCESS" : "NVRTC_ERROR_COMPILATION";
}

/// The options that it is given depend on this, and must suit the real one.
nvrtcResult nvrtcVersion(int* major, int* minor) {
  if (auto* real = real_nvrtc().library().find<decltype(nvrtcVersion)>("nvrtcVersion")) {
    return real(major, minor);
  }
  *major = 13;
  *minor = 0;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetNumSupportedArchs(int* count) {
  *count = architectures.size();
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetSupportedArchs(int* target) { return give(architectures, target); }

nvrtcResult nvrtcCreateProgram(nvrtcProgram* program, const char* source, const char*, int,
                               const char* const*, const char* const*) {
  *program = new _nvrtcProgram{{.source = source}};
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram* program) {
  delete *program;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char* const* options) {
  open_real_builtins();
  return program->compile("cuda.hpp", {options, options + count}, &real_nvrtc())
             ? NVRTC_SUCCESS
             : NVRTC_ERROR_COMPILATION;
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t* size) {
  return give_size(program->log, size);
}
nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char* log) { return give(program->log, log); }
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t* size) {
  return give_size(program->image, size);
}
nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char* code) { return give(program->image, code); }
nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t* size) {
  return nvrtcGetCUBINSize(program, size);
}
nvrtcResult nvrtcGetPTX(nvrtcProgram program, char* code) { return nvrtcGetCUBIN(program, code); }
