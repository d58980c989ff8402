// The id is the same on every run. The order of the tickets is whatever the device makes it.
kernel void take_tickets(global int* ids, global int* tickets, global int* counter) {
  size_t i = get_global_id(0);
  ids[i] = i;
  tickets[i] = atomic_inc(counter);
}
