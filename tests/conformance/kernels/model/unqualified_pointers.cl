// This also parses as OpenCL C 1.2, where its pointers would be private. It means them to be generic.
typedef struct Link { struct Link *next; int value; } Link;

int sum_after(global const Link *first) {
  int sum = 0;
  for (const Link *link = first->next; link != 0; link = link->next) sum += link->value;
  return sum;
}

CHECKS {
  global Link *links = (global Link *)memory;
  for (int i = 0; i < 3; ++i) {
    links[i].value = i + 1;
    links[i].next = i == 2 ? 0 : (Link *)(uintptr_t)(links + i + 1);
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
  EXPECT(sum_after(links + zero) == 5);

  Link own = {links[0].next, 10};
  links[0].next = &own;
  EXPECT(sum_after(links + zero) == 15);
  DONE;
}
