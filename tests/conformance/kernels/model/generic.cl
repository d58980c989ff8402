// Unqualified pointers, whose address space is known, unknown, or kept in memory.
typedef struct { int *target; int step; } Cursor;

void add_to(int *p, int x) { *p += x; }
int *either(int *a, int *b, int which) { return which ? b : a; }
void advance(Cursor *cursor) { cursor->target += cursor->step; }

CHECKS {
  local int near[4];
  int own[4] = {0};
  for (int i = 0; i < 4; ++i) near[i] = 0;

  add_to(memory, 1), add_to(near, 2), add_to(own, 3);
  EXPECT(memory[0] == 1 && near[0] == 2 && own[0] == 3);

  int *all[3] = {memory, near, own};
  for (int i = zero; i < 3; ++i) {
    Cursor cursor = {all[i], 2};
    advance(&cursor);
    add_to(cursor.target, 10 + i);
    EXPECT(cursor.target - all[i] == 2 && cursor.target > all[i]);
    EXPECT(all[i] != all[(i + 1) % 3] && all[i] != NULL && vload2(1, all[i]).x == 10 + i);
    frexp(8.0f, all[i] + 3);
  }
  EXPECT(memory[2] == 10 && near[2] == 11 && own[2] == 12 && memory[3] + near[3] + own[3] == 12);

  int *chosen = either(memory + 1, near + 1, zero + 1);
  *(local int *)chosen = 7;
  EXPECT(near[1] == 7 && to_local(chosen) == near + 1);

  global int *nothing = zero ? memory : NULL;
  int *generic_nothing = either(nothing, own, zero);
  EXPECT(generic_nothing == NULL && !generic_nothing && to_global(generic_nothing) == NULL);
  DONE;
}
