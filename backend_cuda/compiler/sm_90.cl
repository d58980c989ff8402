// Instructions for compute capability 9.0 and later.
#include "shared/ptx.h"

PTX_BARRIER("griddepcontrol.wait;", "") void koine_await_earlier_kernel(void);
