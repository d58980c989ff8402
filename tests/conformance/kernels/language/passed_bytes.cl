// NVIDIA's assembler can forget that a `char` from a real call was converted to `ushort`.
typedef struct { int count; char tags[3]; } Tagged;
#define CALLED __attribute__((noinline))

CALLED ushort of_scalar(char x, ushort y) { return max(y, (ushort)x); }
CALLED ushort of_lane(char4 x, ushort y) { return max(y, (ushort)x.z); }
CALLED ushort of_member(Tagged x, ushort y) { return max(y, (ushort)x.tags[1]); }
CALLED char4 negated(char4 x) { return -x; }

CHECKS {
  const char minus_one = zero - 1;
  const ushort five = zero + 5;
  EXPECT(of_scalar(minus_one, five) == 0xffff && of_lane((char4)(minus_one), five) == 0xffff);
  EXPECT(of_member((Tagged){1, {2, minus_one, 3}}, five) == 0xffff);
  EXPECT(max(five, (ushort)negated((char4)(five)).z) == 0xfffb);
  DONE;
}
