// The stand-in for hiprtc.

#include <hip/hiprtc.h>

#include <algorithm>

#include "compiler/host_compiler.hpp"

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
  return program->compile("hip.hpp", {options, options + count}) ? HIPRTC_SUCCESS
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
