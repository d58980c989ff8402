// Clang's general built-ins, and empty assembly statements.
#if !__has_builtin(__builtin_bswap64) || !__has_builtin(__builtin_memcpy) || !__has_builtin(__builtin_offsetof)
#error a built-in that Koine has is denied
#endif
#if __has_builtin(__builtin_alloca) || __has_builtin(__builtin_sinl) || __has_builtin(__sync_fetch_and_add)
#error a built-in that Koine lacks is promised
#endif

constant uchar letters[4] = {1, 2, 3, 4};

CHECKS {
  const uint x = 0x01020380 + zero;
  const ulong wide = 0x0102030405060700 + zero;
  EXPECT(__builtin_bswap16(x) == 0x8003 && __builtin_bswap32(x) == 0x80030201);
  EXPECT(__builtin_bswap64(wide) == 0x0007060504030201);
  EXPECT(__builtin_bitreverse8(x) == 1 && __builtin_bitreverse32(x) == 0x01c04080);
  EXPECT(__builtin_bitreverse16(x) == 0x01c0 && __builtin_bitreverse64(wide) == 0x00e060a020c04080);
  EXPECT(__builtin_popcount(x) == 5 && __builtin_popcountl(wide) == 12 && __builtin_parity(x) == 1);
  EXPECT(__builtin_clz(x) == 7 && __builtin_clzl(x) == 39 && __builtin_clzs(x) == 6);
  EXPECT(__builtin_ctz(x) == 7 && __builtin_ctzll(wide) == 8);
  EXPECT(__builtin_ffs(x) == 8 && __builtin_ffsl(zero) == 0 && __builtin_clrsb(~x) == 6);
  EXPECT(__builtin_rotateleft32(x, 40) == 0x02038001 && __builtin_rotateright8(x, 3) == 0x10);
  EXPECT(__builtin_abs(zero - 3) == 3 && __builtin_labs(zero - 5L) == 5);

  const float real = 2.25f + zero;
  EXPECT(__builtin_floorf(real) == 2 && __builtin_fmaf(real, 4, 1) == 10 && __builtin_ldexpf(real, 2) == 9);
  EXPECT(!__builtin_isnan(real) && __builtin_isinf(real * __builtin_inff()) && __builtin_signbitf(-real));

  int sum;
  uchar small;
  ulong product;
  EXPECT(__builtin_sadd_overflow(INT_MAX, 1 + zero, &sum) && sum == INT_MIN);
  EXPECT(!__builtin_add_overflow(-1 + zero, 200U, &small) && small == 199);
  EXPECT(__builtin_sub_overflow(zero, 1, &product) && product == ULONG_MAX);
  EXPECT(__builtin_mul_overflow(wide, 256, &product) && product == wide << 8);
  EXPECT(!__builtin_mul_overflow(-3L + zero, -5, &product) && product == 15);
  EXPECT(!__builtin_mul_overflow(1UL << 31, zero - 1, memory + 9) && memory[9] == INT_MIN);

  // The result has the type of the cast, not that of the object behind it.
  EXPECT(!__builtin_add_overflow(1000, zero, (global int *)((global char *)memory + 40)) && memory[10] == 1000);
  uint carry;
  EXPECT(__builtin_addc(UINT_MAX, zero, 1, &carry) == 0 && carry == 1);
  EXPECT(__builtin_subc(5, 3 + zero, 1, &carry) == 1 && carry == 0);
  EXPECT(__builtin_clzg((uchar)(1 + zero)) == 7 && __builtin_ctzg((uint)zero, -1) == -1 && __builtin_popcountg(wide) == 12);

  float whole;
  EXPECT(__builtin_frexpf(real, &sum) == 0.5625f && sum == 2 && __builtin_modff(real, &whole) == 0.25f && whole == 2);
  EXPECT(__builtin_lroundf(real + 0.25f) == 3 && __builtin_lrintf(real + 0.25f) == 2);
  EXPECT(__builtin_fpclassify(0, 1, 2, 3, 4, real) == 2 && __builtin_fpclassify(0, 1, 2, 3, 4, real * zero) == 4);
  EXPECT(__builtin_isinf_sign(real * -INFINITY) == -1 && __builtin_isinf_sign(real) == 0);

  const char4 lanes = (char4)(100, -3, 64, 1) + (char)zero;
  EXPECT(__builtin_elementwise_abs(lanes).y == 3 && __builtin_elementwise_add_sat(lanes, lanes).x == 127);
  EXPECT(__builtin_elementwise_max(lanes, -lanes).y == 3 && __builtin_elementwise_bitreverse(lanes).z == 2);
  EXPECT(__builtin_elementwise_min((float2)(real, NAN), (float2)(3)).y == 3 && __builtin_elementwise_abs(-real) == real);
  EXPECT(__builtin_reduce_add(lanes) == -94 && __builtin_reduce_min(lanes) == -3 && __builtin_reduce_mul(lanes.yzw) == 64);
  EXPECT(__builtin_reduce_or(lanes.xw) == 101 && __builtin_reduce_max((float3)(1, real, 2)) == real);

  local uchar shared[8];
  uint bits;
  __builtin_memcpy(&bits, &real, sizeof bits);
  __builtin_memset(shared, 9, 8);
  __builtin_memcpy(shared + 1, letters, 4 + zero);
  __builtin_memmove(shared + 2, shared + 1, 4);
  __builtin_memcpy(memory, shared, 8);
  __builtin_memmove(memory, (global uchar *)memory + 1, 7);
  EXPECT(bits == as_uint(real) && memory[0] == 0x03020101 && memory[1] == 0x09090904);
  EXPECT(__builtin_memcmp(shared + 2, letters, 4) == 0 && __builtin_memcmp(shared, letters, 1 + zero) > 0);
  EXPECT(*(global int *)__builtin_assume_aligned(memory, 16) == 0x03020101);

  __builtin_assume(x != 0);
  __builtin_prefetch(memory);
  if (__builtin_expect(x == 0, 0)) __builtin_unreachable();
  __builtin_nontemporal_store((int4)(5, 6, 7, 8), (global int4 *)memory + 1);
  EXPECT(__builtin_nontemporal_load(memory + 6) == 7);
  EXPECT(all(__builtin_shufflevector((int2)(1, zero), (int2)(3, 4), 3, 0, 2) == (int3)(4, 1, 3)));

  int kept = 6 + zero, copy;
  __asm__ volatile("" ::: "memory");
  __asm__("" : "+r"(kept));
  __asm__(" " : "=r"(copy) : "0"(kept++));
  EXPECT(kept == 7 && copy == 6);
  DONE;
}
