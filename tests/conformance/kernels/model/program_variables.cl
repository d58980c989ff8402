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
