// Statements and expressions that mean something else, or nothing, in C++.
#define SUM(...) sum((private int[]){__VA_ARGS__}, sizeof((int[]){__VA_ARGS__}) / sizeof(int))

struct point { int x, y; };
int point(int x) { return 2 * x; }

inline int sum(const int *values, int count) {
  int total = 0;
  while (count--) total += *values++;
  return total;
}

__attribute__((overloadable)) int kind(int x) { return 1; }
__attribute__((overloadable)) int kind(float x) { return 2; }
__attribute__((overloadable)) int kind(char x) { return 3; }

static int fall_through(int n) {
  int total = 0;
  switch (n) {
    int skipped;
    case 0: total += 1;
    default: skipped = 10; total += skipped;
    case 2: { total += 100; break; }
    case 3: for (;;) { if (++total == 3) break; continue; }
  }
  return total;
}

int corner(int rows, int grid[][3]) { return grid[rows - 1][2]; }

kernel void __attribute__((reqd_work_group_size(1, 1, 1))) callee(global int *out, int value) {
  out[get_global_id(0)] = value;
}

CHECKS {
  const int one = zero + 1;
  EXPECT(SUM(one, 2, 3) == 6 && point(((struct point){.y = one}).y) == 2);
  EXPECT(sizeof('a') == 4 && sizeof(one < 2) == 4 && sizeof(!one) == 4 && kind('a') == 1 && kind((char)one) == 3 && kind(1.0f) == 2);
  EXPECT(fall_through(zero) == 111 && fall_through(one) == 110 && fall_through(one + 1) == 100 && fall_through(one + 2) == 3);

  int steps = 0;
  if (one) goto inside;
  int unset = 5;
  for (; steps < 3; ++steps) {
    unset += 10;
    if (0) {
    inside:
      unset = 1;
    }
  }
  EXPECT(steps == 3 && unset == 21);

  // A compound literal lives until its block ends.
  int *pair = (private int[2]){one};
  void *untyped = pair;
  int *typed = untyped;
  typed[1] += 7;
  char narrow[] = {300 * one, 2.9f};
  int grid[2][3] = {1, 2, 3, [1][2] = 9};
  EXPECT(pair[0] == 1 && pair[1] == 7 && narrow[0] == 44 && narrow[1] == 2 && corner(2, grid) == 9 && one[pair] == 7);

  bool flag = 0.5f * one;
  flag += 2;
  uchar small = 250;
  small += 10 * one;
  int whole = 7;
  whole *= 0.5f;
  EXPECT(flag == 1 && small == 4 && whole == 3 && -one / 2 == 0 && -7 * one % 3 == -1 && (-one < 1u) == 0);
  EXPECT((one << 33) == 2 && ((long)one << 33) == 0x200000000 && ((char)one << 9) == 512 && (-8 * one >> 1) == -4);
  EXPECT((whole++, whole) == 4 && (zero && whole++) == 0 && (one ? whole : whole++) == 4 && - -one == 1);

  int total = 0;
#pragma unroll 2
  for (int i = 0; i < 5 * one; ++i) total += i;
  do total += 100; while (zero);
  volatile int watched = total;
  EXPECT(watched++ == 110 && watched == 111);

  // Names that C++, CUDA or HIP keep for themselves.
  int class = one, new = 2, this = 3, template = 4, threadIdx = 5, warpSize = 6, dim3 = 7, and = 8, make_float4 = 9;
  struct { int operator, namespace; } try = {class + new, this * template};
  EXPECT(try.operator + try.namespace + threadIdx + warpSize + dim3 + and + make_float4 + get_local_id(0) == 50);

  callee(memory, 42);
  EXPECT(memory[0] == 42);
  DONE;
}
