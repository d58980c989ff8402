// cl_khr_integer_dot_product.
CHECKS {
  const uint a = 0x80ff0207 + zero, b = 0x80037fff;
  EXPECT(dot(as_uchar4(a), as_uchar4(b)) == 19188 && dot_4x8packed_uu_uint(a, b) == 19188);
  EXPECT(dot(as_char4(a), as_char4(b)) == 16628 && dot_4x8packed_ss_int(a, b) == 16628);
  EXPECT(dot(as_uchar4(a), as_char4(b)) == -15372 && dot_4x8packed_us_int(a, b) == -15372);
  EXPECT(dot(as_char4(a), as_uchar4(b)) == -14348 && dot_4x8packed_su_int(a, b) == -14348);
  EXPECT(dot_acc_sat(as_uchar4(a), as_uchar4(b), 2U) == 19190 && dot_acc_sat(as_char4(a), as_char4(b), -28) == 16600);
  EXPECT(dot_acc_sat_4x8packed_uu_uint(a, b, UINT_MAX - 5) == UINT_MAX && dot_acc_sat_4x8packed_ss_int(a, b, INT_MAX - 5) == INT_MAX);
  EXPECT(dot_acc_sat_4x8packed_us_int(a, b, INT_MIN + 5) == INT_MIN && dot_acc_sat_4x8packed_su_int(a, b, 48) == -14300);
  DONE;
}
