// The twins of elementwise.cl. NAME does one element a thread, as that file does. NAME_tuned does
// 16 bytes of output a thread, with vector loads and stores; `n` is a multiple of that.

#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif

constexpr int width = 8192;
using uchar = unsigned char;

template <class T>
struct alignas(16) Pack {
  static constexpr int size = 16 / sizeof(T);
  T at[size];
};

#define TWINS(name, Out, A, B, ...)                                                             \
  __device__ inline Out name##_at(const A* a, const B* b, int i, int n) { __VA_ARGS__ }         \
  extern "C" __global__ void name(Out* out, const A* a, const B* b, int n) {                    \
    int i = blockIdx.x * blockDim.x + threadIdx.x;                                              \
    if (i < n) out[i] = name##_at(a, b, i, n);                                                  \
  }                                                                                             \
  extern "C" __global__ void name##_tuned(Pack<Out>* __restrict__ out, const A* __restrict__ a, \
                                          const B* __restrict__ b, int n) {                     \
    int thread = blockIdx.x * blockDim.x + threadIdx.x;                                         \
    if (thread * Pack<Out>::size >= n) return;                                                  \
    a = static_cast<const A*>(__builtin_assume_aligned(a, 16));                                 \
    b = static_cast<const B*>(__builtin_assume_aligned(b, 16));                                 \
    Pack<Out> pack;                                                                             \
    _Pragma("unroll") for (int k = 0; k < Pack<Out>::size; ++k) {                               \
      pack.at[k] = name##_at(a, b, thread * Pack<Out>::size + k, n);                            \
    }                                                                                           \
    out[thread] = pack;                                                                         \
  }

TWINS(triad, float, float, float, return a[i] + 3.0f * b[i];)
TWINS(triad_double, double, double, double, return a[i] + 3.0 * b[i];)
TWINS(scale, float, float, float, return 2.0f * a[i];)
TWINS(leaky_relu, float, float, float, float x = a[i] - 0.5f; if (x < 0) x *= 0.1f; return x;)
TWINS(sigmoid, float, float, float, return 1.0f / (1.0f + expf(-a[i]));)
TWINS(invert_bytes, uchar, uchar, uchar, return 255 - a[i];)
TWINS(mix_audio, short, short, short, return min(max(a[i] + b[i], -32768), 32767);)
TWINS(quantize, uchar, float, float, return (uchar)(a[i] * 255.0f);)
TWINS(rgb_to_gray, uchar, uchar, uchar,
      return (77 * a[3 * i] + 150 * a[3 * i + 1] + 29 * a[3 * i + 2]) >> 8;)
TWINS(premultiply, uchar4, uchar4, uchar4, uchar4 p = a[i];
      return make_uchar4(p.x * p.w / 255, p.y* p.w / 255, p.z* p.w / 255, p.w);)
TWINS(smooth_line, float, float, float, return 0.25f * (a[i] + a[i + 2]) + 0.5f * a[i + 1];)
TWINS(blur_bytes, uchar, uchar, uchar, int sum = 0;
      for (int y = 0; y < 3; ++y) for (int x = 0; x < 3; ++x) sum += a[i + y * width + x];
      return sum / 9;)
TWINS(look_up, float, float, unsigned, return a[b[i] % 4096];)
TWINS(gather, float, float, unsigned, return a[b[i] % n];)
TWINS(iterate, float, float, float, float x = a[i];
      for (int step = 0; step < 256; ++step) x = x * x * 0.25f + 0.5f; return x;)
