// The intrinsics of a driver of which nothing is known.
#include "primitives.h"

INTRINSIC("mem_fence($0)") void mem_fence(cl_mem_fence_flags);

// OpenCL 1.2 has no fence that reaches beyond the work-group. Where the driver's compiler has none
// either, a kernel that needs one (scope 2 or 3) fails to link, on a name that gives the reason.
INTRINSIC_BODY(
    "#if defined(__AMDGCN__)\n"
    "__builtin_amdgcn_fence(__ATOMIC_SEQ_CST, \"\");\n"
    "#elif defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))\n"
    "__atomic_thread_fence(__ATOMIC_SEQ_CST);\n"
    "#else\n"
    "void this_driver_cannot_order_memory_between_work_groups(void);\n"
    "if ($1 == 2 || $1 == 3) this_driver_cannot_order_memory_between_work_groups();\n"
    "mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);\n"
    "#endif")
void koine_fence(bool is_sequential, memory_scope);
