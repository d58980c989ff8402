// The intrinsics of a driver of which nothing is known.
#include "primitives.h"

// Intel's and Mesa's compilers abort on flags that are no literal.
INTRINSIC("mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)")
void mem_fence(cl_mem_fence_flags);

// OpenCL 1.2 has no fence that reaches beyond the work-group, but these compilers have. Intel's and
// Mesa's read SPIR-V: 1 is its scope of the device, and 0x310 orders all memory sequentially.
// Mesa's llvmpipe takes any fence for a barrier, and its atomics order everything anyway.
#define READS_SPIRV "defined(__SPIR__) || defined(KOINE_ON_MESA)"
#define FOR_PROCESSOR "defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))"
INTRINSIC_BODY(
    "#if defined(__AMDGCN__)\n"
    "__builtin_amdgcn_fence(__ATOMIC_SEQ_CST, \"\");\n"
    "#elif defined(__NV_CL_C_VERSION)\n"
    "asm volatile(\"membar.sys;\" : : : \"memory\");\n"
    "#elif " FOR_PROCESSOR
    "\n"
    "__atomic_thread_fence(__ATOMIC_SEQ_CST);\n"
    "#elif !defined(KOINE_ON_LLVMPIPE)\n"
    "#if " READS_SPIRV
    "\n"
    "__attribute__((overloadable, convergent)) void __spirv_MemoryBarrier(uint, uint);\n"
    "if ($1 == 2 || $1 == 3) __spirv_MemoryBarrier(1, 0x310);\n"
    "#endif\n"
    "mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);\n"
    "#endif")
void koine_fence(bool is_sequential, memory_scope);

// The back end looks for "Koine needs" in the log of a build that has failed.
INTRINSIC_BODY(
    "#if !(defined(__AMDGCN__) || defined(__NV_CL_C_VERSION) || " READS_SPIRV " || " FOR_PROCESSOR
    ")\n"
    "#error Koine needs a way to order memory between work-groups, for a C11 atomic or fence\n"
    "#endif")
void koine_require_device_fence(void);

INTRINSIC_BODY(
    "#ifndef cl_khr_int64_base_atomics\n"
    "#error Koine needs cl_khr_int64_base_atomics, for a 64-bit atomic or a pipe\n"
    "#endif")
void koine_require_wide_atomics(void);
