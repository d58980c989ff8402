// What backend_hip/compiler/intrinsics.cl asks of AMD's compiler, in NVIDIA's terms.

struct KoineHalf {
  unsigned short bits;

  KoineHalf() = default;
  __device__ explicit KoineHalf(float x) { asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x)); }
  __device__ explicit KoineHalf(double x) { asm("cvt.rn.f16.f64 %0, %1;" : "=h"(bits) : "d"(x)); }
  __device__ operator float() const {
    float x;
    asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(bits));
    return x;
  }
};
#define _Float16 KoineHalf
#define __builtin_fmaf16(x, y, z) ::fma((double)(float)x, (double)(float)y, (double)(float)z)

#define address_space(number)
#define __builtin_amdgcn_is_shared ::__isShared
#define __builtin_amdgcn_is_private ::__isLocal
#define __builtin_amdgcn_rcpf(x) ::__fdividef(1, x)
#define __builtin_amdgcn_rsqf ::rsqrtf
#define __builtin_amdgcn_sqrtf ::sqrtf

// The scope is "" for the system, "agent" for the device, or a longer word for less.
#define __builtin_amdgcn_fence(order, scope)                     \
  (sizeof scope == sizeof ""        ? ::__threadfence_system() \
   : sizeof scope == sizeof "agent" ? ::__threadfence()        \
                                    : ::__threadfence_block())

// A wavefront is the lanes that are active, as it is on AMD's GPUs. NVIDIA's lanes drift apart, so
// these two wait for the lanes that their caller has as its first parameter.
#define __builtin_amdgcn_wave_barrier() ::__syncwarp(operand_0)
#define __builtin_amdgcn_ds_bpermute(byte, x) ::__shfl_sync(operand_0, x, (byte) >> 2)
#define __ballot(predicate) __ballot_sync(::__activemask(), predicate)

template <class T>
__device__ bool koine_hip_exchange(T* address, T* expected, T x) {
  const T hoped = *expected;
  return (*expected = atomicCAS_system(address, hoped, x)) == hoped;
}
template <class T>
__device__ T koine_hip_load(const volatile T* address) {
  return *address;
}
template <class T>
__device__ void koine_hip_store(volatile T* address, T x) {
  *address = x;
}
#define __hip_atomic_compare_exchange_strong(p, expected, x, ...) \
  ::koine_hip_exchange(p, expected, x)
#define __hip_atomic_load(p, ...) ::koine_hip_load(p)
#define __hip_atomic_store(p, x, ...) ::koine_hip_store(p, x)
#define __hip_atomic_exchange(p, x, ...) ::atomicExch_system(p, x)
#define __hip_atomic_fetch_add(p, x, ...) ::atomicAdd_system(p, x)
#define __hip_atomic_fetch_and(p, x, ...) ::atomicAnd_system(p, x)
#define __hip_atomic_fetch_or(p, x, ...) ::atomicOr_system(p, x)
#define __hip_atomic_fetch_xor(p, x, ...) ::atomicXor_system(p, x)
#define __hip_atomic_fetch_min(p, x, ...) ::atomicMin_system(p, x)
#define __hip_atomic_fetch_max(p, x, ...) ::atomicMax_system(p, x)
