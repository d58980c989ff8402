// Collectives of different types that follow each other, in a loop and in a helper function.
int total_of(int x) { return work_group_reduce_add(x); }

CHECKS {
  const int item = get_local_id(0), items = get_local_size(0);
  for (int round = zero; round < 4; ++round) {
    EXPECT(total_of(round) == round * items);
    EXPECT(work_group_scan_exclusive_add((long)round << 32) == (long)(round * item) << 32);
    EXPECT(work_group_broadcast(item + 0.5f, round) == round + 0.5f);
  }
  EXPECT(work_group_all(1));
  EXPECT(!work_group_any(zero));

  local int handed;
  if (item == 0) handed = 5, memory[get_group_id(0)] = 6;
  work_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, memory_scope_device);
  EXPECT(handed == 5 && memory[get_group_id(0)] == 6);
  DONE;
}
