// NVIDIA's assembler can test the wrong half of a register after a 16-bit minimum or maximum.
short at_least_zero(short x) { return x > 0 ? x : 0; }

CHECKS {
  const short a = -300 + zero, b = 200 + zero;
  const short product = a * b;
  const int promoted = product;
  EXPECT(product == 5536 && at_least_zero(product) != 0 && max(product, (short)0) != 0);
  EXPECT((promoted < 0 ? 0 : promoted) != 0 && convert_ushort_sat(product) != 0);
  EXPECT(all(convert_char2_sat((short2)(product, a)) == (char2)(127, -128)));
  EXPECT(all(clamp(convert_int4((char4)(a, b, 3, zero)), (int4)(-50), (int4)(2)) == (int4)(-44, -50, 2, 0)));
  DONE;
}
