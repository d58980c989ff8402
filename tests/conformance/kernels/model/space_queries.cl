// Asking a generic pointer for its address space.
int space_of(const int *p) {
  return (to_global(p) != NULL) + 2 * (to_local(p) != NULL) + 4 * (to_private(p) != NULL);
}

CHECKS {
  local int near[2];
  int own[2];
  EXPECT(space_of(memory) == 1 && space_of(near) == 2 && space_of(own) == 4);

  int *all[3] = {memory, near, own};
  for (int i = zero; i < 3; ++i) EXPECT(space_of(all[i]) == 1 << i && space_of(all[i] + 1) == 1 << i);
  EXPECT(get_fence(all[zero]) == CLK_GLOBAL_MEM_FENCE && get_fence(all[zero + 1]) == CLK_LOCAL_MEM_FENCE);
  DONE;
}
