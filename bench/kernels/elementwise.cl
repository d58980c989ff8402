// Plain kernels as people write them: one element a work-item. elementwise.cu has their twins.
// Pictures are WIDTH pixels wide.
#define WIDTH 8192

kernel void triad(global float* out, global const float* a, global const float* b, int n) {
  int i = get_global_id(0);
  if (i < n) out[i] = a[i] + 3.0f * b[i];
}

kernel void triad_double(global double* out, global const double* a, global const double* b, int n) {
  int i = get_global_id(0);
  if (i < n) out[i] = a[i] + 3.0 * b[i];
}

kernel void scale(global float* out, global const float* a, global const float* b, int n) {
  int i = get_global_id(0);
  if (i < n) out[i] = 2.0f * a[i];
}

kernel void leaky_relu(global float* out, global const float* a, global const float* b, int n) {
  int i = get_global_id(0);
  if (i >= n) return;
  float x = a[i] - 0.5f;
  if (x < 0) x *= 0.1f;
  out[i] = x;
}

kernel void sigmoid(global float* out, global const float* a, global const float* b, int n) {
  int i = get_global_id(0);
  if (i < n) out[i] = 1.0f / (1.0f + exp(-a[i]));
}

kernel void invert_bytes(global uchar* out, global const uchar* a, global const uchar* b, int n) {
  int i = get_global_id(0);
  if (i < n) out[i] = 255 - a[i];
}

kernel void mix_audio(global short* out, global const short* a, global const short* b, int n) {
  int i = get_global_id(0);
  if (i < n) out[i] = clamp(a[i] + b[i], -32768, 32767);
}

kernel void quantize(global uchar* out, global const float* a, global const float* b, int n) {
  int i = get_global_id(0);
  if (i < n) out[i] = (uchar)(a[i] * 255.0f);
}

kernel void rgb_to_gray(global uchar* out, global const uchar* a, global const uchar* b, int n) {
  int i = get_global_id(0);
  if (i < n) out[i] = (77 * a[3 * i] + 150 * a[3 * i + 1] + 29 * a[3 * i + 2]) >> 8;
}

kernel void premultiply(global uchar4* out, global const uchar4* a, global const uchar4* b, int n) {
  int i = get_global_id(0);
  if (i >= n) return;
  uchar4 p = a[i];
  out[i] = (uchar4)(p.x * p.w / 255, p.y * p.w / 255, p.z * p.w / 255, p.w);
}

kernel void smooth_line(global float* out, global const float* a, global const float* b, int n) {
  int i = get_global_id(0);
  if (i < n) out[i] = 0.25f * (a[i] + a[i + 2]) + 0.5f * a[i + 1];
}

kernel void blur_bytes(global uchar* out, global const uchar* a, global const uchar* b, int n) {
  int i = get_global_id(0);
  if (i >= n) return;
  int sum = 0;
  for (int y = 0; y < 3; ++y)
    for (int x = 0; x < 3; ++x) sum += a[i + y * WIDTH + x];
  out[i] = sum / 9;
}

kernel void look_up(global float* out, global const float* a, global const uint* b, int n) {
  int i = get_global_id(0);
  if (i < n) out[i] = a[b[i] % 4096];
}

kernel void gather(global float* out, global const float* a, global const uint* b, int n) {
  int i = get_global_id(0);
  if (i < n) out[i] = a[b[i] % n];
}

kernel void iterate(global float* out, global const float* a, global const float* b, int n) {
  int i = get_global_id(0);
  if (i >= n) return;
  float x = a[i];
  for (int step = 0; step < 256; ++step) x = x * x * 0.25f + 0.5f;
  out[i] = x;
}
