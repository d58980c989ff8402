// Each group copies 37 elements in, and out again with a stride, whatever its shape.
CHECKS {
  local T near[37];
  const int item = get_local_id(1) * get_local_size(0) + get_local_id(0);
  const int items = get_local_size(0) * get_local_size(1);
  global T *from = (global T *)(memory + 2048 * get_group_id(0));
  global T *to = from + 40;
  for (int i = item; i < 38; i += items) from[i] = (T)(i + 1);
  barrier(CLK_GLOBAL_MEM_FENCE);

  prefetch(from, 37);
  event_t event = async_work_group_copy(near, from, 30, 0);
  event = async_work_group_strided_copy(near + 30, from + 1, 7, 5, event);
  wait_group_events(1, &event);

  event = async_work_group_strided_copy(to, near, 37, 2, 0);
  wait_group_events(1, &event);
  barrier(CLK_GLOBAL_MEM_FENCE);
  global const uchar *got = (global const uchar *)to, *sent = (global const uchar *)from;
  const int compared = vec_step(T) == 4 ? sizeof(T) / 4 * 3 : sizeof(T);
  for (int i = 0; i < 37; ++i) {
    const int source = i < 30 ? i : 1 + (i - 30) * 5;
    for (int byte = 0; byte < compared; ++byte) {
      EXPECT(got[2 * i * sizeof(T) + byte] == sent[source * sizeof(T) + byte]);
      EXPECT(got[(2 * i + 1) * sizeof(T) + byte] == 0);
    }
  }
  DONE;
}
