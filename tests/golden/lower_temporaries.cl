// targets: cuda
typedef struct { int x, y; } Point;

int length_of(const Point *p) { return p->x + p->y; }

kernel void k(global int *out, int n) {
  out[0] = length_of(&(Point){n, 2});
  out[1] = (int[]){5, 6, 7}[n];
  Point untouched = (Point){1, n};
}
