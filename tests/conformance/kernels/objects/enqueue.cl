// Device-side enqueue. Each kernel leaves its findings in `out`.
#define QUEUE get_default_queue()
#define AFTER_KERNEL CLK_ENQUEUE_FLAGS_WAIT_KERNEL

/// Every work-item has a child of its own size, and each of their work-items one more.
kernel void fan_out(global int *out) {
  const int parent = get_global_id(0);
  const int status = enqueue_kernel(QUEUE, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(parent % 3 + 1), ^{
    const int weight = 1 << 4 * get_global_id(0);
    enqueue_kernel(QUEUE, AFTER_KERNEL, ndrange_1D(2), ^{ atomic_add(&out[parent], weight); });
  });
  if (status != CLK_SUCCESS) out[parent] = status;
}

/// A child sees what its parent's whole group wrote, and has a range like any kernel's.
kernel void shaped_child(global int *out) {
  out[get_global_id(0)] = 1 + get_global_id(0);
  if (get_local_id(0) != 0) return;
  const size_t offset[2] = {10, 20}, size[2] = {5, 2}, group[2] = {2, 2};
  const float2 captured = (float2)(1.5f, 2.5f);
  enqueue_kernel(QUEUE, CLK_ENQUEUE_FLAGS_WAIT_WORK_GROUP, ndrange_2D(offset, size, group), ^(local void *bytes) {
    local int *shared = bytes;
    shared[get_local_linear_id()] = out[get_local_linear_id()];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_global_id(0) != 14 || get_global_id(1) != 21) return;
    out[4] = shared[0] + shared[1];
    out[5] = 100 * get_work_dim() + 10 * get_local_size(0) + get_num_groups(0);
    out[6] = captured.x + captured.y;
  }, (uint)(4 * sizeof(int)));
}

/// Each child appends its digit. Only the events keep the first's own child before the second.
kernel void ordered_by_events(global int *out) {
  clk_event_t gate = create_user_event(), earlier[2], both;
  enqueue_kernel(QUEUE, AFTER_KERNEL, ndrange_1D(1), 1, &gate, &earlier[0], ^{
    out[0] = 1;
    enqueue_kernel(QUEUE, AFTER_KERNEL, ndrange_1D(1), ^{ out[0] = 10 * out[0] + 2; });
  });
  enqueue_kernel(QUEUE, AFTER_KERNEL, ndrange_1D(1), 1, &earlier[0], &earlier[1], ^{ out[0] = 10 * out[0] + 3; });
  enqueue_marker(QUEUE, 2, earlier, &both);
  enqueue_kernel(QUEUE, AFTER_KERNEL, ndrange_1D(1), 1, &both, NULL, ^{ out[0] = 10 * out[0] + 4; });
  set_user_event_status(gate, CL_COMPLETE);
  out[1] = is_valid_event(both);
  release_event(gate), release_event(earlier[0]), release_event(earlier[1]), release_event(both);
}

bool are_times(const global ulong *times) { return times[0] > 0 && times[1] >= times[0]; }

/// Each work-item has four words: two times asked for before its child has run, and two after. The
/// first word ends as 1 if the early times were there, plus 2 if the late ones came at once.
kernel void timed_child(global ulong *out) {
  global ulong *times = out + 4 * get_global_id(0);
  void (^child)(void) = ^{ times[2] = 0; };
  clk_event_t gate = create_user_event(), done;
  enqueue_kernel(QUEUE, AFTER_KERNEL, ndrange_1D(1), 1, &gate, &done, child);
  enqueue_kernel(QUEUE, AFTER_KERNEL, ndrange_1D(1), 1, &done, NULL, ^{
    const bool had_early = are_times(times);
    capture_event_profiling_info(done, CLK_PROFILING_COMMAND_EXEC_TIME, times + 2);
    times[0] = had_early + 2 * are_times(times + 2);
    release_event(done);
  });
  capture_event_profiling_info(done, CLK_PROFILING_COMMAND_EXEC_TIME, times);
  set_user_event_status(gate, CL_COMPLETE);
  release_event(gate);
}

/// A child's groups may be long in any dimension.
kernel void deep_child(global int *out) {
  void (^child)(void) = ^{ atomic_add(&out[get_group_id(2)], get_local_id(2) + get_local_size(2)); };
  const size_t size[3] = {1, 1, 170}, group[3] = {1, 1, 100};
  out[2] = enqueue_kernel(QUEUE, AFTER_KERNEL, ndrange_3D(size, group), child);
}

kernel void queries(global int *out) {
  void (^child)(void) = ^{ out[3] = 1; };
  const uint largest = get_kernel_work_group_size(child);
  out[0] = largest >= 1;
  out[1] = get_kernel_preferred_work_group_size_multiple(child) <= largest;
  out[2] = enqueue_kernel(QUEUE, AFTER_KERNEL, ndrange_1D(largest, largest), child);
}

kernel void mistakes(global int *out) {
  void (^child)(void) = ^{ out[3] = 1; };
  const size_t too_large = 2 * get_kernel_work_group_size(child);
  out[0] = enqueue_kernel(QUEUE, AFTER_KERNEL, ndrange_1D(too_large, too_large), child) == CLK_INVALID_NDRANGE;
  out[1] = enqueue_kernel(QUEUE, AFTER_KERNEL, ndrange_1D(1), 1, NULL, NULL, child) == CLK_INVALID_EVENT_WAIT_LIST;
  out[2] = enqueue_kernel(QUEUE, AFTER_KERNEL, ndrange_1D(1), ^(local void *p) { out[3] = 1; }, 0u) == CLK_INVALID_ARG_SIZE;
}

kernel void follow(global int *out) { out[get_global_id(0)] += 1000; }
