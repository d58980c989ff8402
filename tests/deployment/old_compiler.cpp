// An NVRTC 12.9 and a hiprtc that make the same few bytes of any source.

#include <cstddef>
#include <string_view>

namespace {

constexpr std::string_view product = "made by the old compiler";
constexpr int oldest_capability = 60;

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

int nvrtcVersion(int* major, int* minor) {
  *major = 12;
  *minor = 9;
  return 0;
}
int nvrtcGetNumSupportedArchs(int* count) {
  *count = 1;
  return 0;
}
int nvrtcGetSupportedArchs(int* capabilities) {
  *capabilities = oldest_capability;
  return 0;
}

#define DEFINE_COMPILER(prefix, kind)                     \
  const char* prefix##GetErrorString() { return ""; }     \
  int prefix##CreateProgram() { return 0; }               \
  int prefix##CompileProgram() { return 0; }              \
  int prefix##DestroyProgram() { return 0; }              \
  int prefix##Get##kind##Size(void*, std::size_t* size) { \
    *size = product.size();                               \
    return 0;                                             \
  }                                                       \
  int prefix##Get##kind(void*, char* code) {              \
    product.copy(code, product.size());                   \
    return 0;                                             \
  }
DEFINE_COMPILER(nvrtc, PTX)
DEFINE_COMPILER(hiprtc, Code)
}
#pragma GCC visibility pop
