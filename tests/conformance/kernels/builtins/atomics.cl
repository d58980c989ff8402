// The atomic functions of 1.2, on one work-item, in global and in local memory.
#define PREFIX_int atomic
#define PREFIX_uint atom
#define PREFIX_long atom
#define PREFIX_ulong atom
#define ATOMIC(name) JOIN(JOIN(PREFIX_, T), name)
#define GIVES(old, new, name, ...) \
  (ATOMIC(name)(far, ##__VA_ARGS__) == (T)(old) && ATOMIC(name)(&near, ##__VA_ARGS__) == (T)(old) && *far == (T)(new) && near == (T)(new))

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

CHECKS {
  volatile global T *far = (volatile global T *)memory;
  volatile local T near;
  near = 0;
  const T high = (T)1 << (sizeof(T) * 8 - 2);
  const bool is_signed = (T)-1 < 0;

  EXPECT(GIVES(0, -1, _dec));
  EXPECT(GIVES(-1, 0, _inc));
  EXPECT(GIVES(0, high + 5, _add, high + 5));
  EXPECT(GIVES(high + 5, 12, _sub, high - 7));
  EXPECT(GIVES(12, 8, _and, (T)10));
  EXPECT(GIVES(8, high + 9, _or, high + 9));
  EXPECT(GIVES(high + 9, 10, _xor, high + 3));
  EXPECT(GIVES(10, 10, _cmpxchg, high + 10, (T)1));
  EXPECT(GIVES(10, 1, _cmpxchg, (T)10, (T)1));
  EXPECT(GIVES(1, is_signed ? -3 : 1, _min, (T)-3));
  EXPECT(GIVES(is_signed ? -3 : 1, 4, _xchg, (T)4));
  EXPECT(GIVES(4, is_signed ? 4 : -3, _max, (T)-3));

  volatile global float *real = (volatile global float *)memory + 8;
  EXPECT(atomic_xchg(real, 2.5f) == 0 && atomic_xchg(real, 1.0f) == 2.5f);
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  read_mem_fence(CLK_LOCAL_MEM_FENCE);
  write_mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  EXPECT(*real == 1);
  DONE;
}
