// Program-scope variables start at zero or their initialiser, and last from launch to launch.
typedef struct Link { global struct Link *next; int value; } Link;

global int launches;
int table[3] = {10, 20};
Link last = {NULL, 2}, first = {&last, 1};
global int *global second = &table[1];

int next_ticket(void) {
  static global int ticket = 100;
  return ticket++;
}

kernel void change(global int *out) {
  out[0] = launches++;
  out[1] = next_ticket();
  *second += first.next->value;
  table[2] += 1;
}

kernel void inspect(global int *out) {
  vstore3(vload3(0, table), 0, out);
  out[3] = launches;
}

global char minus = -1;
global float3 lanes = (float3)((float2)(1, -1.5f), 2);
global short2 twins = (short2)(-2);
global struct __attribute__((packed)) {
  char tag;
  union { int whole; float real; } either;
  long wide;
} packed = {7, {.real = 2.5f}, 98 * 0x100000000};
global bool truth = 4;
global int sparse[5000] = {[1] = 9, [4999] = 2};

kernel void first_values(global int *out) {
  const int all[] = {minus,      2 * lanes.y,            2 * lanes.z,       twins.y,
                     packed.tag, 2 * packed.either.real, packed.wide >> 32, truth,
                     sparse[0],  sparse[1],              sparse[4998],      sparse[4999]};
  for (int i = 0; i < 12; ++i) out[i] = all[i];
}
