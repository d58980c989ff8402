// CUDA's own intrinsics. What it shares with HIP and NVIDIA's OpenCL is in core/builtins/shared.
#include "image.h"
#include "shared/ptx.h"

INTRINSIC("::__isGlobal($0)") bool koine_is_global(const void*);
INTRINSIC("::__isShared($0)") bool koine_is_local(const void*);
INTRINSIC("::__isLocal($0)") bool koine_is_private(const void*);

// Addresses as the user's assembly takes them.
PTX(ulong, l, "cvta.to.shared.u64 %0, %1;", IN(l, 0)) ulong koine_unflatten_local(ulong address);
SUPPLIED ulong koine_flat_address(const void* p) { return (ulong)p; }
SUPPLIED ulong koine_local_offset(const void* p) { return p ? koine_unflatten_local((ulong)p) : 0; }

// No object lies at address 1: see lower/work_around_ptxas.hpp.
INTRINSIC_BODY(
    "asm volatile(\"{ .reg .pred p; setp.eq.u64 p, %0, 1; @p ld.u8 %0, [%0]; }\" : "
    "\"+l\"($0));\nreturn $0;")
ulong koine_real_address(ulong);

// With fast maths `powf` is NaN for every negative base, but OpenCL still owes integer powers.
INTRINSIC_BODY(
    "#ifdef KOINE_FAST_MATH\n"
    "if ($1 == 0) return 1;\n"
    "const float power = ::powf(::fabsf($0), $1);\n"
    "return ::truncf($1 * 0.5f) == $1 * 0.5f ? power : ::copysignf(power, $0);\n"
    "#else\n"
    "return ::powf($0, $1);\n"
    "#endif")
float pow(float, float);

PTX(float, f, "ex2.approx.ftz.f32 %0, %1;", IN(f, 0)) float native_exp2(float);
PTX(float, f, "lg2.approx.ftz.f32 %0, %1;", IN(f, 0)) float native_log2(float);
PTX(float, f, "rcp.approx.ftz.f32 %0, %1;", IN(f, 0)) float native_recip(float);
PTX(float, f, "rsqrt.approx.ftz.f32 %0, %1;", IN(f, 0)) float native_rsqrt(float);
PTX(float, f, "sqrt.approx.ftz.f32 %0, %1;", IN(f, 0)) float native_sqrt(float);

#define DEFINE_DIRECTED(To, From, spelling)                                  \
  INTRINSIC("::__" #spelling "2" #To "_rz($0)") To convert_##To##_rtz(From); \
  INTRINSIC("::__" #spelling "2" #To "_ru($0)") To convert_##To##_rtp(From); \
  INTRINSIC("::__" #spelling "2" #To "_rd($0)") To convert_##To##_rtn(From);
DEFINE_DIRECTED(float, int, int)
DEFINE_DIRECTED(float, uint, uint)
DEFINE_DIRECTED(float, long, ll)
DEFINE_DIRECTED(float, ulong, ull)
DEFINE_DIRECTED(float, double, double)
DEFINE_DIRECTED(double, long, ll)
DEFINE_DIRECTED(double, ulong, ull)

// Scope 3 is `memory_scope_all_svm_devices`; narrower ones than the device are no faster.
#define DEFINE_ATOMIC(T, operation, name)                                              \
  INTRINSIC_BODY("return $2 == 3 ? ::" #name "_system($0, $1) : ::" #name "($0, $1);") \
  T koine_atomic_##operation(T*, T, memory_scope);

#define DEFINE_ATOMICS(Unsigned, Signed)                                                       \
  INTRINSIC_BODY("return $3 == 3 ? ::atomicCAS_system($0, $1, $2) : ::atomicCAS($0, $1, $2);") \
  Unsigned koine_atomic_replace(Unsigned*, Unsigned, Unsigned, memory_scope);                  \
  DEFINE_ATOMIC(Unsigned, exchange, atomicExch)                                                \
  DEFINE_ATOMIC(Unsigned, add, atomicAdd)                                                      \
  DEFINE_ATOMIC(Unsigned, and, atomicAnd)                                                      \
  DEFINE_ATOMIC(Unsigned, or, atomicOr)                                                        \
  DEFINE_ATOMIC(Unsigned, xor, atomicXor)                                                      \
  DEFINE_ATOMIC(Unsigned, min, atomicMin)                                                      \
  DEFINE_ATOMIC(Unsigned, max, atomicMax)                                                      \
  DEFINE_ATOMIC(Signed, min, atomicMin)                                                        \
  DEFINE_ATOMIC(Signed, max, atomicMax)
DEFINE_ATOMICS(uint, int)
DEFINE_ATOMICS(ulong, long)
DEFINE_ATOMIC(float, flushing_add, atomicAdd)
DEFINE_ATOMIC(double, add, atomicAdd)

// Textures. NVRTC's own functions for them would double the time of every small build.

#define TEXTURE_READ(geometry, coordinates, inputs)                                                \
  INTRINSIC_BODY("asm(\"tex." geometry ".v4.f32.f32 {%0, %1, %2, %3}, [%4, {" coordinates          \
                 "}];\" : "                                                                        \
                 "\"=f\"($0[0]), \"=f\"($0[1]), \"=f\"($0[2]), \"=f\"($0[3]) : " IN(l, 1) ", " IN( \
                     f, 2) ", " IN(f, 3) inputs ");")
TEXTURE_READ("2d", "%5, %6", "") void koine_tex(float* channels, ulong texture, float x, float y);
TEXTURE_READ("3d", "%5, %6, %7, %7", ", " IN(f, 4))
void koine_tex(float* channels, ulong texture, float x, float y, float z);

SUPPLIED bool koine_has_textures(void) { return true; }

#define DEFINE_TEXTURE_READ(Place, ...)                         \
  SUPPLIED float4 koine_texture_read(ulong texture, Place at) { \
    float channels[4];                                          \
    koine_tex(channels, texture, __VA_ARGS__);                  \
    return vload4(0, channels);                                 \
  }
DEFINE_TEXTURE_READ(float2, at.x, at.y)
DEFINE_TEXTURE_READ(float3, at.x, at.y, at.z)
