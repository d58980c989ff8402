// Instructions for compute capability 8.0 and later.
#include "shared/ptx.h"

PTX_BARRIER("fence.acq_rel.cta;", "") void koine_light_fence_group(void);
PTX_BARRIER("fence.acq_rel.gpu;", "") void koine_light_fence_device(void);
PTX_BARRIER("fence.acq_rel.sys;", "") void koine_light_fence_system(void);

#define DEFINE_REDUCTION(T, operation)                                                            \
  INTRINSIC("::__reduce_" #operation "_sync($0, $1)") T koine_redux_##operation(uint lanes, T x); \
  SUPPLIED T sub_group_reduce_##operation(T x) {                                                  \
    return ALL_ARE_FULL ? koine_redux_##operation(UINT_MAX, x)                                    \
                        : koine_redux_##operation((uint)koine_members(), x);                      \
  }
DEFINE_REDUCTION(int, add)
DEFINE_REDUCTION(int, min)
DEFINE_REDUCTION(int, max)
DEFINE_REDUCTION(uint, add)
DEFINE_REDUCTION(uint, min)
DEFINE_REDUCTION(uint, max)
