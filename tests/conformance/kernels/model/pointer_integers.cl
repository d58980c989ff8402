// An object has one address as an integer, whichever kind of pointer leads to it.
CHECKS {
  char bytes[64];
  local int words[4];
  const int three = 3 + zero;
  char *into_bytes = bytes + three;
  int *into_words = words + three, *into_memory = memory + three;
  EXPECT((size_t)into_bytes - (size_t)bytes == 3 && (size_t)into_memory - (size_t)memory == 12);
  EXPECT((uintptr_t)into_words > (uintptr_t)words && (uintptr_t)into_words < (uintptr_t)(words + 4));

  *(local int *)(uintptr_t)into_words = 7;
  *(private char *)(uintptr_t)into_bytes = 8;
  *(int *)((uintptr_t)words + 4) = 9;
  EXPECT(words[3] == 7 && bytes[3] == 8 && words[1] == 9);

  typedef struct { int first, second; } Pair;
  EXPECT((size_t)&((local Pair *)0)->second == 4 && (size_t)&((private Pair *)0)->second == 4);
  DONE;
}
