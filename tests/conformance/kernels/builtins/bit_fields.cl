// cl_khr_extended_bit_ops, against loops over single bits.
CHECKS {
  const uint bits = 8 * sizeof(T);
  const T base = (T)(0x9e3779b97f4a7c15UL + zero), other = (T)(0x5851f42d4c957f2dUL + zero);
  for (uint count = zero; count <= bits; ++count) {
    for (uint offset = 0; offset + count <= bits; offset += 3) {
      ulong field = 0, inserted = base;
      for (uint i = 0; i < count; ++i) {
        field |= ((ulong)base >> (offset + i) & 1) << i;
        inserted ^= (((ulong)base >> (offset + i) ^ (ulong)other >> i) & 1) << (offset + i);
      }
      const bool is_negative = count != 0 && field >> (count - 1) != 0;
      const long extended = is_negative && count < 64 ? field - (1UL << count) : field;
      EXPECT(bitfield_extract_unsigned(base, offset, count) == field);
      EXPECT(bitfield_extract_signed(base, offset, count) == extended);
      EXPECT(bitfield_insert(base, other, offset, count) == (T)inserted);
    }
  }
  ulong reversed = 0;
  for (uint i = 0; i < bits; ++i) reversed |= ((ulong)base >> i & 1) << (bits - 1 - i);
  EXPECT(bit_reverse(base) == (T)reversed);

  const JOIN(T, 3) three = (JOIN(T, 3))(other, base, (T)0x70);
  EXPECT(bit_reverse(three).y == (T)reversed && bitfield_extract_signed(three, 4, 3).z == -1);
  EXPECT(bitfield_insert(three, three.zxy, 0, 8).y == ((base & ~(T)255) | (other & 255)));
  DONE;
}
