// Nothing is read until the launch has ended, so the counts need no ordering.
kernel void histogram(global const uchar* bytes, global atomic_uint* bins) {
  atomic_fetch_add_explicit(&bins[bytes[get_global_id(0)]], 1u, memory_order_relaxed,
                            memory_scope_device);
}
