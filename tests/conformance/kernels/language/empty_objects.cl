// Arrays and members of no size take no room, and a function need not give a result that is not used.
typedef struct {} Nothing;
typedef struct { char count; long items[0]; } List;
typedef struct { int first; Nothing gap; short2 middle[0]; int second; } Marked;
typedef struct { int count; int items[]; } OpenList;

constant struct { List head; long rest[2]; } padded = {{2}, {8, 9}};
constant long *constant padded_items = padded.head.items;

int store_unless_zero(global int *place, int value) {
  if (value == 0) return 0;
  *place = value;
}

CHECKS {
  EXPECT(sizeof(List) == 8 && sizeof(Marked) == 8 && sizeof(OpenList) == 4 && sizeof(Nothing) == 0);
  global List *list = (global List *)memory;
  list->items[2 + zero] = 7;
  EXPECT(memory[6] == 7 && ((global OpenList *)memory)->items[5] == 7);

  Marked marked[2] = {{1, {}, {}, 2}, {.second = 0x50004 + zero}};
  EXPECT(marked[0].second == 2 && marked[1].middle[0].y == 5);
  EXPECT((char *)&marked[1].gap == (char *)&marked[1].second);

  // Such objects share one address, and copying one touches nothing.
  global Nothing *nothings = (global Nothing *)(memory + 6);
  int index = 1;
  nothings[index++] = nothings[4];
  *nothings++ = marked[0].gap;
  EXPECT(memory[6] == 7 && index == 2 && (global int *)(nothings + 3) == memory + 6);

  EXPECT(padded_items[1 + zero] == 9);

  int none[0];
  local float no_floats[0][2];
  EXPECT(sizeof none + sizeof no_floats == 0);

  store_unless_zero(memory + 20, 3 + zero);
  EXPECT(memory[20] == 3);
  DONE;
}
