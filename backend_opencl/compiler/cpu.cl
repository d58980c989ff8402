// The intrinsics of drivers that run kernels on the host's processor.
#include "primitives.h"

// PoCL's `mem_fence` does nothing, so where the driver compiles for the processor itself the fence
// is Clang's. Memory is coherent, so there is only one scope.
INTRINSIC_BODY(
    "#if defined(__clang__) && !defined(__SPIR__)\n"
    "__atomic_thread_fence($0 ? __ATOMIC_SEQ_CST : __ATOMIC_ACQ_REL);\n"
    "#else\n"
    "mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);\n"
    "#endif")
void koine_fence(bool is_sequential, memory_scope);

// LLVM vectorises no loop that has a fence, and this one costs no instruction. Empty assembly would
// crash PoCL 5. See lower/work_around_pocl.hpp.
INTRINSIC_BODY(
    "#if defined(POCL_DEVICE_ADDRESS_BITS) && !defined(__SPIR__)\n"
    "__atomic_signal_fence(__ATOMIC_ACQ_REL);\n"
    "#endif")
void koine_stay_scalar(void);

// In PoCL's vector forms of these, large or tiny lanes go wrong, or spoil the others. As intrinsics
// they are called lane by lane.
INTRINSIC("cos($0)") float cos(float);
INTRINSIC("sin($0)") float sin(float);
INTRINSIC("tan($0)") float tan(float);
INTRINSIC("sincos($0, $1)") float sincos(float, float*);
INTRINSIC("ldexp($0, $1)") float ldexp(float, int);
INTRINSIC("fmod($0, $1)") double fmod(double, double);
INTRINSIC("frexp($0, $1)") double frexp(double, int*);
INTRINSIC("pow($0, $1)") double pow(double, double);
INTRINSIC("pown($0, $1)") double pown(double, int);
INTRINSIC("powr($0, $1)") double powr(double, double);
INTRINSIC("remainder($0, $1)") double remainder(double, double);
INTRINSIC("rootn($0, $1)") double rootn(double, int);

// Without AVX-512, Intel's `half_exp2` of zero is not 1.
INTRINSIC("exp2($0)") float half_exp2(float);
