// Volatile vectors and structs, alone and as members, are copied, passed and aligned as others are.
typedef struct { int a; long b; } Pair;
typedef struct { volatile int2 at; volatile Pair pair; volatile float4 rows[2]; int id; } Particle;
typedef union { volatile int4 whole; Particle *nothing; int first; } Either;
typedef struct __attribute__((packed)) { char tag; volatile int4 lanes; } Tight;

Particle moved(Particle p) {
  p.at.y += 10;
  p.rows[1].zw = (float2)(3, 4);
  return p;
}

__attribute__((noinline)) void note_address(global ulong *addresses) {
  volatile int4 unread;
  addresses[0] = (ulong)&unread;
}

__attribute__((noinline)) void note_wide_address(global ulong *addresses, int value) {
  volatile long16 written = value;
  addresses[1] = (ulong)&written;
}

CHECKS {
  global Particle *stored = (global Particle *)memory;
  const Particle first = {(int2)(1, 2 + zero), {5, 6}, {(float4)(7), (float4)(8)}, 9};
  stored[0] = first;
  stored[1] = moved(stored[0]);
  const Particle both[2] = {stored[0], zero ? first : stored[1]};
  EXPECT(both[0].at.y == 2 && both[1].at.y == 12 && both[1].pair.b == 6 && both[1].id == 9);
  EXPECT(all(moved(first).rows[1] == (float4)(8, 8, 3, 4)));
  const Pair pair = stored[1].pair;
  EXPECT(pair.a == 5);

  Either one = {(int4)(4 + zero)}, other;
  other = one;
  EXPECT(other.first == 4);

  global Tight *tight = (global Tight *)(memory + 256) + 1;
  tight->lanes = (int4)(1, 2, 3, 4);
  const int4 lanes = tight->lanes;
  EXPECT(lanes.w == 4);
  DONE;
}

// By itself, so that nothing else needs its stack frame.
kernel void note_addresses(global ulong *addresses) {
  volatile int before = 1;
  addresses[2] = (ulong)&before;
  note_address(addresses);
  note_wide_address(addresses, 3);
}
