// NVIDIA's instructions, which CUDA and NVIDIA's OpenCL both take as inline PTX.
#include "shared/ptx.h"

PTX(float, f, "cvt.f32.f16 %0, %1;", IN(h, 0)) float convert_float(half);

#define DEFINE_HALF(name, instruction, inputs, ...) \
  PTX(unsigned short, h, instruction, inputs) half name(__VA_ARGS__);
DEFINE_HALF(convert_half, "cvt.rn.f16.f32 %0, %1;", IN(f, 0), float)
DEFINE_HALF(convert_half_rtz, "cvt.rz.f16.f32 %0, %1;", IN(f, 0), float)
DEFINE_HALF(convert_half_rtp, "cvt.rp.f16.f32 %0, %1;", IN(f, 0), float)
DEFINE_HALF(convert_half_rtn, "cvt.rm.f16.f32 %0, %1;", IN(f, 0), float)

// Before sm_60 the arithmetic is done in double, which is wide enough to round only once.
#define IN_DOUBLE(index) "cvt.f64.f16 d" #index ", %" #index "; "
#define DEFINE_HALF_ARITHMETIC(name, operation, widening, wide, narrow, inputs, ...) \
  INTRINSIC_BODY(                                                                    \
      "unsigned short result;\n#ifdef KOINE_BEFORE_SM_60\n"                          \
      "asm(\"{ .reg .f64 d<4>; " widening #operation ".rn.f64 d0, " wide             \
      "; cvt.rn.f16.f64 %0, d0; }\" : \"=h\"(result) : " inputs                      \
      ");\n"                                                                         \
      "#else\n"                                                                      \
      "asm(\"" #operation ".rn.f16 %0, " narrow ";\" : \"=h\"(result) : " inputs     \
      ");\n"                                                                         \
      "#endif\nreturn result;")                                                      \
  half name(__VA_ARGS__);
#define DEFINE_HALF_OPERATOR(name, operation)                                            \
  DEFINE_HALF_ARITHMETIC(name, operation, IN_DOUBLE(1) IN_DOUBLE(2), "d1, d2", "%1, %2", \
                         IN(h, 0) ", " IN(h, 1), half, half)
DEFINE_HALF_OPERATOR(koine_add, add)
DEFINE_HALF_OPERATOR(koine_subtract, sub)
DEFINE_HALF_OPERATOR(koine_multiply, mul)
DEFINE_HALF_ARITHMETIC(fma, fma, IN_DOUBLE(1) IN_DOUBLE(2) IN_DOUBLE(3), "d1, d2, d3", "%1, %2, %3",
                       IN(h, 0) ", " IN(h, 1) ", " IN(h, 2), half, half, half)

#define EACH_HALF(operation, unpack, wide)                                                      \
  "{ .reg .b16 l<4>, h<4>; .reg .f64 d<4>; " unpack                                             \
  "cvt.f64.f16 d1, l1; cvt.f64.f16 d2, l2; "                                                    \
  "cvt.f64.f16 d3, l3; " #operation ".rn.f64 d0, " wide                                         \
  "; cvt.rn.f16.f64 l0, d0; "                                                                   \
  "cvt.f64.f16 d1, h1; cvt.f64.f16 d2, h2; cvt.f64.f16 d3, h3; " #operation ".rn.f64 d0, " wide \
  "; cvt.rn.f16.f64 h0, d0; mov.b32 %0, {l0, h0}; }"
#define UNPACK(index, from) "mov.b32 {l" #index ", h" #index "}, %" #from "; "
#define DEFINE_PAIR_ARITHMETIC(name, operation, third, wide, packed, inputs, ...)        \
  INTRINSIC_BODY("unsigned result;\n#ifdef KOINE_BEFORE_SM_60\nasm(\"" EACH_HALF(        \
      operation, UNPACK(1, 1) UNPACK(2, 2) UNPACK(3, third),                             \
      wide) "\" : \"=r\"(result) : " inputs                                              \
            ");\n#else\n"                                                                \
            "asm(\"" #operation ".rn.f16x2 %0, " packed ";\" : \"=r\"(result) : " inputs \
            ");\n"                                                                       \
            "#endif\nreturn result;")                                                    \
  uint name(__VA_ARGS__);
#define DEFINE_PAIR_OPERATOR(name, operation) \
  DEFINE_PAIR_ARITHMETIC(name, operation, 2, "d1, d2", "%1, %2", IN(r, 0) ", " IN(r, 1), uint, uint)
DEFINE_PAIR_OPERATOR(koine_add_pair, add)
DEFINE_PAIR_OPERATOR(koine_subtract_pair, sub)
DEFINE_PAIR_OPERATOR(koine_multiply_pair, mul)
DEFINE_PAIR_ARITHMETIC(koine_fma_pair, fma, 3, "d1, d2, d3", "%1, %2, %3",
                       IN(r, 0) ", " IN(r, 1) ", " IN(r, 2), uint, uint, uint)
#include "half_pairs.h"

// The instruction came with sm_61.
#define DEFINE_DOT(A, a_type, a_byte, B, b_type, b_byte)                                         \
  INTRINSIC_BODY("#if defined(KOINE_BEFORE_SM_61) || __CUDA_ARCH__ == 600\n"                   \
      "for (int i = 0; i < 32; i += 8) $2 += (" #a_byte ")($0 >> i) * (" #b_byte ")($1 >> i);\n" \
      "#else\n"                                                                                \
      "asm(\"dp4a." #a_type "." #b_type " %0, %1, %2, %0;\" : \"+r\"($2) : " IN(r, 0) ", " IN(r, 1) ");\n" \
      "#endif\nreturn $2;") \
  uint koine_dot_bytes(A, B, uint);
DEFINE_DOT(uint, u32, uchar, uint, u32, uchar)
DEFINE_DOT(int, s32, signed char, int, s32, signed char)
DEFINE_DOT(uint, u32, uchar, int, s32, signed char)
DEFINE_DOT(int, s32, signed char, uint, u32, uchar)

PTX(unsigned, r, "brev.b32 %0, %1;", IN(r, 0)) uint koine_reverse_bits(uint);

// For the user's own assembly: see frontend/import_vendor_code.cpp.
PTX(ulong, l, "cvta.shared.u64 %0, %1;", IN(l, 0)) ulong koine_flatten_local(ulong offset);

// For the compiler: see lower/work_around_ptxas.hpp.
INTRINSIC_BODY("asm(\"\" : \"+r\"($0));\nreturn $0;") uint koine_opaque(uint);
INTRINSIC_BODY("asm(\"\" : \"+l\"($0));\nreturn $0;") ulong koine_opaque(ulong);

// From float to 32 bits the hardware saturates, and turns NaN into 0. Its other conversions to
// integers do not do the latter.
#define DEFINE_SATURATING(suffix, mode)                                                      \
  PTX(int, r, "cvt." #mode ".s32.f32 %0, %1;", IN(f, 0)) int convert_int_sat##suffix(float); \
  PTX(unsigned, r, "cvt." #mode ".u32.f32 %0, %1;", IN(f, 0)) uint convert_uint_sat##suffix(float);
DEFINE_SATURATING(, rzi)
DEFINE_SATURATING(_rte, rni)
DEFINE_SATURATING(_rtp, rpi)
DEFINE_SATURATING(_rtn, rmi)

#define DEFINE_CLAMPING(To, to_class, to_type, From, from_class, from_type)           \
  PTX(To, to_class, "cvt.rzi." #to_type "." #from_type " %0, %1;", IN(from_class, 0)) \
  To koine_clamped_##To(From);                                                        \
  SUPPLIED To convert_##To##_sat(From x) { return isnan(x) ? 0 : koine_clamped_##To(x); }
DEFINE_CLAMPING(int, r, s32, double, d, f64)
DEFINE_CLAMPING(uint, r, u32, double, d, f64)

// Fences and atomic loads and stores.

// `membar` is sequentially consistent. It stands in for the lighter fences that came with Volta.
#define DEFINE_FENCE(name, level)                                                 \
  PTX_BARRIER("membar." #level ";", "") void koine_sequential_fence_##name(void); \
  SUPPLIED void koine_light_fence_##name(void) { koine_sequential_fence_##name(); }
DEFINE_FENCE(group, cta)
DEFINE_FENCE(device, gl)
DEFINE_FENCE(system, sys)

SUPPLIED void koine_fence(bool is_sequential, memory_scope scope) {
  if (scope == memory_scope_all_svm_devices) {
    if (is_sequential)
      koine_sequential_fence_system();
    else
      koine_light_fence_system();
  } else if (scope == memory_scope_device) {
    if (is_sequential)
      koine_sequential_fence_device();
    else
      koine_light_fence_device();
  } else {
    if (is_sequential)
      koine_sequential_fence_group();
    else
      koine_light_fence_group();
  }
}

// In PTX a volatile access is a relaxed atomic one at system scope.
#define DEFINE_ACCESSES(T)                                                           \
  SUPPLIED T koine_atomic_load(T* p, memory_scope scope) { return *(volatile T*)p; } \
  SUPPLIED void koine_atomic_store(T* p, T x, memory_scope scope) { *(volatile T*)p = x; }
DEFINE_ACCESSES(uint)
DEFINE_ACCESSES(ulong)

// The instruction takes subnormal numbers for zero. Beside an `x` of this size they make no
// difference, and no sum is one.
SUPPLIED float koine_atomic_flushing_add(float*, float, memory_scope);
SUPPLIED float koine_atomic_exact_add(float* p, float x, memory_scope scope) {
  RETRY_UNTIL_STORED(float, uint, old + x);
}
SUPPLIED float koine_atomic_add(float* p, float x, memory_scope scope) {
  const ulong lanes = koine_active_lanes();
  const float old = fabs(x) >= 0x1p-100f ? koine_atomic_flushing_add(p, x, scope)
                                         : koine_atomic_exact_add(p, x, scope);
  koine_join_lanes(lanes);
  return old;
}

// Warps.

SUPPLIED uint koine_lane_count(void) { return 32; }

PTX_ORDERED(unsigned, r, "activemask.b32 %0;", "") uint koine_activemask(void);
PTX_BARRIER("bar.warp.sync %0;", IN(r, 0)) void koine_warp_sync(uint lanes);

// Inline PTX cannot pass a predicate register.
PTX_ORDERED(unsigned, r, "{ .reg .pred p; setp.ne.s32 p, %1, 0; vote.sync.ballot.b32 %0, p, %2; }",
            IN(r, 0) ", " IN(r, 1))
uint koine_ballot(int predicate, uint lanes);

SUPPLIED ulong koine_active_lanes(void) { return koine_activemask(); }
SUPPLIED void koine_join_lanes(ulong lanes) { koine_warp_sync((uint)lanes); }
SUPPLIED ulong koine_vote(ulong lanes, int predicate) {
  return koine_ballot(predicate, (uint)lanes);
}

#define DEFINE_SHUFFLE(which, mode, limit)                                        \
  PTX_ORDERED(unsigned, r, "shfl.sync." #mode ".b32 %0, %1, %2, " #limit ", %3;", \
              IN(r, 0) ", " IN(r, 1) ", " IN(r, 2))                               \
  uint koine_shfl_##mode(uint x, uint operand, uint lanes);                       \
  SUPPLIED uint koine_word_##which(ulong lanes, uint x, uint operand) {           \
    return koine_shfl_##mode(x, operand, (uint)lanes);                            \
  }
DEFINE_SHUFFLE(of, idx, 31)
DEFINE_SHUFFLE(across, bfly, 31)
DEFINE_SHUFFLE(below, up, 0)
