// Each helper is written for NVIDIA, for AMD and portably, and all must give the same values.
#define PTX __KOINE_PTX__
#define AMD __KOINE_AMDGCN__

constant uint table[] = {10, 20, 30, 40};

// The truth table reaches the instruction through two calls.
uint logic(uint a, uint b, uint c, const uint truths) {
  uint r = 0;
#if PTX
  asm("lop3.b32 %0, %1, %2, %3, %4;" : "=r"(r) : "r"(a), "r"(b), "r"(c), "i"(truths));
#else
  for (int i = 0; i < 8; ++i)
    if (truths >> i & 1) r |= (i & 4 ? a : ~a) & (i & 2 ? b : ~b) & (i & 1 ? c : ~c);
#endif
  return r;
}
uint opposite_logic(uint a, uint b, uint c, uint truths) { return logic(a, b, c, ~truths & 255); }

uint2 add_wide(uint2 a, uint2 b) {
#if PTX
  asm volatile("add.cc.u32 %[low], %[low], %[other];" : [low] "+r"(a.x) : [other] "r"(b.x));
  asm volatile("addc.u32 %0, %1, %2;" : "=r"(a.y) : "0"(a.y), "r"(b.y));
#elif AMD && __KOINE_GFX__ < 0x1000
  asm("v_add_co_u32 %0, vcc, %0, %2\n\tv_addc_co_u32 %1, vcc, %1, %3, vcc"
      : "+&v"(a.x), "+v"(a.y) : "v"(b.x), "v"(b.y) : "vcc");
#else
  a = as_uint2(as_ulong(a) + as_ulong(b));
#endif
  return a;
}

uint funnel(uint high, uint low, uint count) {
#if PTX
  asm("shf.r.wrap.b32 %0, %0, %1, %2;" : "+r"(low) : "r"(high), "n"(count));
  return low;
#elif AMD
  return __builtin_amdgcn_alignbit(high, low, count);
#else
  return upsample(high, low) >> count;
#endif
}

float scaled(float x, uchar4 bytes, short small, char tiny) {
#if PTX
  asm("{ .reg .f32 t; .reg .u32 b; bfe.u32 b, %1, 8, 8; cvt.rn.f32.u32 t, b; fma.rn.f32 %0, %0, %4, t;\n"
      "cvt.rn.f32.s16 t, %2; add.f32 %0, %0, t; cvt.rn.f32.s32 t, %3; add.f32 %0, %0, t; }"
      : "+f"(x) : "r"(bytes), "h"(small), "r"(tiny), "n"(2.5f));
  return x;
#elif AMD
  float byte;
  asm("v_cvt_f32_ubyte1 %0, %1" : "=v"(byte) : "v"(bytes));
  return x * 2.5f + byte + small + tiny;
#else
  return x * 2.5f + bytes.y + small + tiny;
#endif
}

bool is_below_if(bool wanted, ulong a, ulong b) {
#if PTX
  asm("setp.lt.and.u64 %0, %1, %2, %3;" : "=b"(wanted) : "l"(a), "l"(b), "b"(wanted));
  return wanted;
#else
  return wanted && a < b;
#endif
}

#if PTX
#define DEFINE_LOAD(name, space, qualifier)                                   \
  uint name(space const uint *p) {                                            \
    uint x;                                                                   \
    asm volatile("ld" qualifier ".u32 %0, [%1];" : "=r"(x) : "l"(p) : "memory"); \
    return x;                                                                 \
  }
#else
#define DEFINE_LOAD(name, space, qualifier) uint name(space const uint *p) { return *p; }
#endif
DEFINE_LOAD(from_global, global, ".global")
DEFINE_LOAD(from_local, local, ".shared")
DEFINE_LOAD(from_constant, constant, ".const")
DEFINE_LOAD(from_private, private, "")
DEFINE_LOAD(from_anywhere, generic, "")

uint4 four_from(local const uint4 *p) {
  const uint offset = (uint)(size_t)p;
  uint4 x;
#if PTX
  asm volatile("ld.shared.v4.u32 {%0, %1, %2, %3}, [%4];"
               : "=r"(x.x), "=r"(x.y), "=r"(x.z), "=r"(x.w) : "r"(offset) : "memory");
#elif AMD
  asm volatile("ds_read_b128 %0, %1\ns_waitcnt lgkmcnt(0)" : "=v"(x) : "v"(p) : "memory");
#else
  x = *p;
#endif
  return x;
}

// The hardware's own id, so the groups must be as they were asked for.
uint place_in_group(void) {
  uint place = get_local_id(0);
#if PTX
  asm("mov.u32 %0, %%tid.x; // $ \" ?" : "=r"(place));
  asm volatile("membar.cta;");
#elif AMD
  place = __builtin_amdgcn_workitem_id_x();
  __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
#endif
  return place;
}

CHECKS {
  const uint one = zero + 1;
  EXPECT(logic(0xf0 * one, 0xcc, 0xaa, 0xf0 ^ 0xcc ^ 0xaa) == 0x96);
  EXPECT(opposite_logic(0xf0 * one, 0xcc, 0xaa, 0x80) == ~0x80U);
  EXPECT(all(add_wide((uint2)(-one, 5), (uint2)(2, 7)) == (uint2)(1, 13)));
  EXPECT(funnel(0x12345678 * one, 0x9abcdef0, 8) == 0x789abcde && funnel(6, 0, one + 1) == 1U << 31);
  EXPECT(scaled(2 * one, (uchar4)(1, 200, 3, 4), -300, -5) == -100);
  EXPECT(is_below_if(one, 1UL << 40, 1UL << 41) && !is_below_if(zero, 1, 2) && !is_below_if(one, 2, 1));
  EXPECT(place_in_group() == get_local_id(0));

  local uint4 near[8];
  global uint *far = (global uint *)memory + get_global_id(0);
  uint own[2] = {one + 6, one + 7};
  *far = 5;
  near[get_local_id(0)] = (uint4)(1, 2, 3, 4) * one;
  barrier(CLK_LOCAL_MEM_FENCE);
  local uint *words = (local uint *)&near[get_local_id(0)];
  EXPECT(from_global(far) == 5 && from_local(words + 2) == 3 && from_constant(table + one) == 20);
  EXPECT(from_private(own + one) == 8 && all(four_from(near + one) == (uint4)(1, 2, 3, 4)));
  const uint *each[] = {far, words + 1, own};
  EXPECT(from_anywhere(each[one - 1]) == 5 && from_anywhere(each[one]) == 2 && from_anywhere(each[one + 1]) == 7);
  EXPECT(*(local uint *)((size_t)words + 12) == 4);

#if PTX && WIDE_REGISTERS
  uint4 wide = (uint4)(1, 2, 3, 4) * one;
  asm("{ .reg .b64 a, b; mov.b128 {a, b}, %0; mov.b128 %0, {b, a}; }" : "+q"(wide));
  EXPECT(all(wide == (uint4)(3, 4, 1, 2)));
#endif
  DONE;
}
