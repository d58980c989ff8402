// Every kernel takes a pipe, a log of the packets read, and these counts.
enum { WRITTEN, REFUSED, READ, MISSED, HELD, CAPACITY };

// Its size is no power of two, and its last field vouches for the rest.
typedef struct { int number, place, check; } Packet;

#define WRITER write_only pipe Packet p, global Packet *log, global int *counts
#define READER read_only pipe Packet p, global Packet *log, global int *counts
#define PACKET(number, place) {number, place, ~(number)}

kernel void write_one(WRITER) {
  const Packet packet = PACKET(get_global_id(0), 0);
  atomic_inc(&counts[write_pipe(p, &packet) == 0 ? WRITTEN : REFUSED]);
}

kernel void read_one(READER) {
  Packet packet;
  if (read_pipe(p, &packet) == 0) log[atomic_inc(&counts[READ])] = packet;
  else atomic_inc(&counts[MISSED]);
}

kernel void measure(READER) {
  counts[HELD] = get_pipe_num_packets(p);
  counts[CAPACITY] = get_pipe_max_packets(p);
}

kernel void write_three(WRITER) {
  const reserve_id_t id = reserve_write_pipe(p, 3);
  atomic_add(&counts[is_valid_reserve_id(id) ? WRITTEN : REFUSED], 3);
  if (!is_valid_reserve_id(id)) return;
  for (int place = 2; place >= 0; --place) {
    const Packet packet = PACKET(get_global_id(0), place);
    write_pipe(p, id, place, &packet);
  }
  commit_write_pipe(p, id);
}

kernel void read_three(READER) {
  const reserve_id_t id = reserve_read_pipe(p, 3);
  if (!is_valid_reserve_id(id)) {
    atomic_add(&counts[MISSED], 3);
    return;
  }
  global Packet *run = log + atomic_add(&counts[READ], 3);
  for (int place = 0; place < 3; ++place) read_pipe(p, id, place, &run[place]);
  commit_read_pipe(p, id);
}

// A packet for each work-item of a work-group or a sub-group, numbered by its first.
#define DEFINE_TOGETHER(group, size, place)                                  \
  kernel void write_##group(WRITER) {                                        \
    const reserve_id_t id = group##_reserve_write_pipe(p, size);             \
    atomic_inc(&counts[is_valid_reserve_id(id) ? WRITTEN : REFUSED]);        \
    if (!is_valid_reserve_id(id)) return;                                    \
    const Packet packet = PACKET(get_global_id(0) - place, place);           \
    write_pipe(p, id, place, &packet);                                       \
    group##_commit_write_pipe(p, id);                                        \
  }                                                                          \
  kernel void read_##group(READER) {                                         \
    const reserve_id_t id = group##_reserve_read_pipe(p, size);              \
    if (!is_valid_reserve_id(id)) {                                          \
      atomic_inc(&counts[MISSED]);                                           \
      return;                                                                \
    }                                                                        \
    const int first = place == 0 ? atomic_add(&counts[READ], (int)size) : 0; \
    global Packet *run = log + group##_broadcast(first, 0);                  \
    read_pipe(p, id, place, &run[place]);                                    \
    group##_commit_read_pipe(p, id);                                         \
  }
DEFINE_TOGETHER(work_group, get_local_size(0), get_local_id(0))
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
DEFINE_TOGETHER(sub_group, get_sub_group_size(), get_sub_group_local_id())
#endif
