// Operands are evaluated left to right, and an assignment's right side first.
int next(int *state) { return ++*state; }
float next_real(int *state) { return ++*state; }
int digits(int a, int b, int c) { return 100 * a + 10 * b + c; }
global int *row(global int *rows, int *state) { return rows + 10 * next(state); }

CHECKS {
  int n = zero;
  EXPECT(next_real(&n) + 10.0f * next_real(&n) == 21);
  EXPECT(next_real(&n) - next_real(&n) * next_real(&n) == 3 - 4 * 5);
  EXPECT(digits(next(&n), n, next(&n)) == 667);
  EXPECT(n * 2 + next(&n) == 14 + 8);
  EXPECT(all((int2)(next(&n)) - (int2)(next(&n), 0) == (int2)(-1, 9)));
  EXPECT(((int4)((int2)(next(&n)), next(&n), next(&n))).w == 13 && max(next(&n), -n) == 14);

  n = zero;
  memory[next(&n)] = next(&n);
  EXPECT(memory[2] == 1);
  n += next(&n);
  EXPECT(n == 6);
  row(memory, &n)[next(&n)] = 5;
  EXPECT(memory[78] == 5);
  EXPECT(atomic_inc(memory + 100) - atomic_inc(memory + 100) == -1);

  // A designator overrides one part of an earlier initialiser, and the rest stays.
  const struct Inner { int a, b, list[3]; } inner = {1 + zero, 2, {3, 4, 5}};
  const struct { struct Inner one, two; } outer = {.one = inner, .two = inner, .one.b = 6, .one.list[1] = 7, .two.list = {8}};
  EXPECT(outer.one.a == 1 && outer.one.b == 6 && outer.one.list[1] == 7 && outer.one.list[2] == 5);
  EXPECT(outer.two.b == 2 && outer.two.list[0] == 8 && outer.two.list[1] == 0);
  const struct { char name[4]; } word = {.name = "ab", .name[1] = 'c' + zero};
  EXPECT(word.name[0] == 'a' && word.name[1] == 'c' && word.name[2] == 0);

  // Ordering the factors must not keep their product from being fused.
  n = 4096;
  EXPECT(-16789506.0f + next_real(&n) * (next_real(&n) - 1) == 16785409 - 16789506);
  DONE;
}
