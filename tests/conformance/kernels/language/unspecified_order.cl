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

  // Ordering the factors must not keep their product from being fused.
  n = 4096;
  EXPECT(-16789506.0f + next_real(&n) * (next_real(&n) - 1) == 16785409 - 16789506);
  DONE;
}
