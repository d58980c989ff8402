// targets: cuda
kernel void k(global int4 *v, global int2 *w, int s) {
  int4 own = (int4)(w[0], s, 1);
  own.wx = own.xy + s;
  v[0] = own < v[1] ? own.wzyx : -own;
  v[2].y = v[3].hi.x;
}
