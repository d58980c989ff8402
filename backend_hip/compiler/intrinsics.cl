// HIP's own intrinsics; what it shares with CUDA is in core/builtins/shared. Clang's built-ins are
// preferred to HIP's functions, which differ between ROCm 5, 6 and 7.
#include "primitives.h"

INTRINSIC("__builtin_amdgcn_is_shared((const __attribute__((address_space(0))) void *)($0))")
bool koine_is_local(const void*);
INTRINSIC("__builtin_amdgcn_is_private((const __attribute__((address_space(0))) void *)($0))")
bool koine_is_private(const void*);
SUPPLIED bool koine_is_global(const void* p) { return !koine_is_local(p) && !koine_is_private(p); }

INTRINSIC("::exp2f($0)") float native_exp2(float);
INTRINSIC("::__log2f($0)") float native_log2(float);
INTRINSIC("__builtin_amdgcn_rcpf($0)") float native_recip(float);
INTRINSIC("__builtin_amdgcn_rsqf($0)") float native_rsqrt(float);
INTRINSIC("__builtin_amdgcn_sqrtf($0)") float native_sqrt(float);

INTRINSIC("::__mul24($0, $1)") int mul24(int, int);
INTRINSIC("::__umul24($0, $1)") uint mul24(uint, uint);

#define HALF(index) "__builtin_bit_cast(_Float16, $" #index ")"
#define GIVES_HALF(value) \
  INTRINSIC_BODY("return __builtin_bit_cast(unsigned short, (_Float16)(" value "));")

INTRINSIC_BODY("return " HALF(0) ";") float convert_float(half);
GIVES_HALF("$0") half convert_half(float);
GIVES_HALF(HALF(0) " + " HALF(1)) half koine_add(half, half);
GIVES_HALF(HALF(0) " - " HALF(1)) half koine_subtract(half, half);
GIVES_HALF(HALF(0) " * " HALF(1)) half koine_multiply(half, half);
GIVES_HALF("__builtin_fmaf16(" HALF(0) ", " HALF(1) ", " HALF(2) ")") half fma(half, half, half);

#define PAIR(index) "__builtin_bit_cast(Pair, $" #index ")"
#define GIVES_PAIR(value)                                        \
  INTRINSIC_BODY(                                                \
      "typedef _Float16 Pair __attribute__((vector_size(4)));\n" \
      "return __builtin_bit_cast(unsigned, " value ");")
#define FUSED_LANE(lane)                                                                           \
  "(_Float16)(__builtin_fmaf16(" PAIR(0) "[" #lane "], " PAIR(1) "[" #lane "], " PAIR(2) "[" #lane \
                                                                                         "]))"
GIVES_PAIR(PAIR(0) " + " PAIR(1)) uint koine_add_pair(uint, uint);
GIVES_PAIR(PAIR(0) " - " PAIR(1)) uint koine_subtract_pair(uint, uint);
GIVES_PAIR(PAIR(0) " * " PAIR(1)) uint koine_multiply_pair(uint, uint);
GIVES_PAIR("(Pair{" FUSED_LANE(0) ", " FUSED_LANE(1) "})") uint koine_fma_pair(uint, uint, uint);
#include "half_pairs.h"

// Only some processors have these instructions, and none of them is for mixed signs.
#define DEFINE_DOT(T, Byte, function)                                                   \
  INTRINSIC_BODY("#if __has_builtin(" #function                                         \
                 ")\n"                                                                  \
                 "return " #function                                                    \
                 "($0, $1, $2, false);\n#else\n"                                        \
                 "for (int i = 0; i < 32; i += 8) $2 += (" #Byte ")($0 >> i) * (" #Byte \
                 ")($1 >> i);\n"                                                        \
                 "return $2;\n#endif")                                                  \
  uint koine_dot_bytes(T, T, uint);
DEFINE_DOT(int, signed char, __builtin_amdgcn_sdot4)
DEFINE_DOT(uint, uchar, __builtin_amdgcn_udot4)

// Fences and atomics.

#define DEFINE_FENCE(name, level)                                      \
  INTRINSIC("__builtin_amdgcn_fence(__ATOMIC_SEQ_CST, \"" level "\")") \
  void koine_fence_##name(void);
DEFINE_FENCE(wavefront, "wavefront")
DEFINE_FENCE(group, "workgroup")
DEFINE_FENCE(device, "agent")
DEFINE_FENCE(system, "")

// A sequential fence is the same instructions as an acquire-release one.
SUPPLIED void koine_fence(bool is_sequential, memory_scope scope) {
  if (scope == memory_scope_all_svm_devices)
    koine_fence_system();
  else if (scope == memory_scope_device)
    koine_fence_device();
  else
    koine_fence_group();
}

// OpenCL's scope 3 is `memory_scope_all_svm_devices`. The built-ins want their scope as a constant.
#define AT_SCOPE(scope, call) \
  "$" #scope " == 3 ? " call ", __HIP_MEMORY_SCOPE_SYSTEM) : " call ", __HIP_MEMORY_SCOPE_AGENT)"

#define DECLARE_ATOMIC(T, function, name)                                                      \
  INTRINSIC_BODY("return " AT_SCOPE(2, "__hip_atomic_" #name "($0, $1, __ATOMIC_RELAXED") ";") \
  T function(T*, T, memory_scope);
#define DEFINE_ATOMIC(T, operation, name) DECLARE_ATOMIC(T, koine_atomic_##operation, name)

// PCIe carries only integer additions, exchanges and comparing exchanges. On the host's memory most
// of AMD's GPUs drop every other atomic, and a kernel cannot tell whose memory it has.
#define DEFINE_BY_EXCHANGE(T, Bits, operation, updated)                \
  DECLARE_ATOMIC(T, koine_local_##operation, fetch_##operation)        \
  SUPPLIED T koine_atomic_##operation(T* p, T x, memory_scope scope) { \
    if (IS_LOCAL(p)) return koine_local_##operation(p, x, scope);      \
    RETRY_UNTIL_STORED(T, Bits, updated);                              \
  }

#define DEFINE_ATOMICS(Unsigned, Signed, Real)                                        \
  INTRINSIC_BODY("return " AT_SCOPE(1, "__hip_atomic_load($0, __ATOMIC_RELAXED") ";") \
  Unsigned koine_atomic_load(Unsigned*, memory_scope);                                \
  INTRINSIC_BODY(AT_SCOPE(2, "__hip_atomic_store($0, $1, __ATOMIC_RELAXED") ";")      \
  void koine_atomic_store(Unsigned*, Unsigned, memory_scope);                         \
  INTRINSIC_BODY("auto found = $1;\n" AT_SCOPE(                                       \
      3,                                                                              \
      "__hip_atomic_compare_exchange_strong($0, &found, $2, __ATOMIC_RELAXED, "       \
      "__ATOMIC_RELAXED") ";\nreturn found;")                                         \
  Unsigned koine_atomic_replace(Unsigned*, Unsigned, Unsigned, memory_scope);         \
  DEFINE_ATOMIC(Unsigned, exchange, exchange)                                         \
  DEFINE_ATOMIC(Unsigned, add, fetch_add)                                             \
  DEFINE_BY_EXCHANGE(Unsigned, Unsigned, and, old& x)                                 \
  DEFINE_BY_EXCHANGE(Unsigned, Unsigned, or, old | x)                                 \
  DEFINE_BY_EXCHANGE(Unsigned, Unsigned, xor, old ^ x)                                \
  DEFINE_BY_EXCHANGE(Unsigned, Unsigned, min, min(old, x))                            \
  DEFINE_BY_EXCHANGE(Unsigned, Unsigned, max, max(old, x))                            \
  DEFINE_BY_EXCHANGE(Signed, Unsigned, min, min(old, x))                              \
  DEFINE_BY_EXCHANGE(Signed, Unsigned, max, max(old, x))                              \
  DEFINE_BY_EXCHANGE(Real, Unsigned, add, old + x)
DEFINE_ATOMICS(uint, int, float)
DEFINE_ATOMICS(ulong, long, double)

// Wavefronts. Their lanes run in step, so those that are active need no naming.

INTRINSIC("::warpSize") uint koine_lane_count(void);
INTRINSIC("::__ballot($1)") ulong koine_vote(ulong lanes, int predicate);
INTRINSIC("::__ballot(1)") ulong koine_active_lanes(void);
INTRINSIC_BODY("return __builtin_amdgcn_ds_bpermute($2 << 2, $1);")
uint koine_word_of(ulong lanes, uint x, uint lane);
INTRINSIC_BODY("__builtin_amdgcn_wave_barrier();") void koine_wave_barrier(ulong lanes);

SUPPLIED void koine_join_lanes(ulong lanes) {
  koine_fence_wavefront();
  koine_wave_barrier(lanes);
  koine_fence_wavefront();
}
