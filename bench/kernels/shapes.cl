// Plain kernels of many shapes, as people first write them. shapes.cu gives this same text to nvcc,
// so it keeps to what OpenCL C and CUDA share. Each kernel has an entry in harness/corpus.cpp.

// Stencils

kernel void heat_step(global float* out, global const float* in, int n) {
  int x = get_global_id(0), y = get_global_id(1), i = y * n + x;
  if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1) return;
  out[i] = in[i] + 0.1f * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] - 4 * in[i]);
}

kernel void smooth_volume(global float* out, global const float* in, int n) {
  int i = get_global_id(0);
  int x = i % n, y = i / n % n, z = i / (n * n);
  if (x < 1 || y < 1 || z < 1 || x >= n - 1 || y >= n - 1 || z >= n - 1) return;
  float around = in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n];
  out[i] = 0.4f * in[i] + 0.1f * around;
}

kernel void convolve_7x7(global float* out, global const float* in, global const float* weights, int n) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x < 3 || y < 3 || x >= n - 3 || y >= n - 3) return;
  float sum = 0;
  for (int dy = -3; dy <= 3; ++dy)
    for (int dx = -3; dx <= 3; ++dx) sum += weights[(dy + 3) * 7 + dx + 3] * in[(y + dy) * n + x + dx];
  out[y * n + x] = sum;
}

kernel void sobel_bytes(global uchar* out, global const uchar* in, int n) {
  int x = get_global_id(0), y = get_global_id(1), i = y * n + x;
  if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1) return;
  int across = in[i - n + 1] + 2 * in[i + 1] + in[i + n + 1] - in[i - n - 1] - 2 * in[i - 1] - in[i + n - 1];
  int down = in[i + n - 1] + 2 * in[i + n] + in[i + n + 1] - in[i - n - 1] - 2 * in[i - n] - in[i - n + 1];
  out[i] = min((int)(abs(across) + abs(down)), 255);
}

kernel void game_of_life(global int* out, global const int* in, int n) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= n || y >= n) return;
  int alive = 0;
  for (int dy = -1; dy <= 1; ++dy)
    for (int dx = -1; dx <= 1; ++dx) alive += in[(y + dy + n) % n * n + (x + dx + n) % n];
  out[y * n + x] = alive == 3 || (alive == 4 && in[y * n + x]);
}

// Loops over rows and columns

kernel void matrix_vector(global float* out, global const float* matrix, global const float* x, int rows, int columns) {
  int row = get_global_id(0);
  if (row >= rows) return;
  float sum = 0;
  for (int j = 0; j < columns; ++j) sum += matrix[row * columns + j] * x[j];
  out[row] = sum;
}

kernel void softmax_rows(global float* out, global const float* in, int rows, int columns) {
  int row = get_global_id(0), first = row * columns;
  if (row >= rows) return;
  float most = in[first], sum = 0;
  for (int j = 1; j < columns; ++j) most = fmax(most, in[first + j]);
  for (int j = 0; j < columns; ++j) sum += exp(in[first + j] - most);
  for (int j = 0; j < columns; ++j) out[first + j] = exp(in[first + j] - most) / sum;
}

kernel void running_sums(global int* out, global const int* in, int rows, int columns) {
  int row = get_global_id(0), sum = 0;
  if (row >= rows) return;
  for (int j = 0; j < columns; ++j) {
    sum += in[row * columns + j];
    out[row * columns + j] = sum;
  }
}

kernel void column_means(global float* out, global const float* in, int rows, int columns) {
  int column = get_global_id(0);
  if (column >= columns) return;
  float sum = 0;
  for (int i = 0; i < rows; ++i) sum += in[i * columns + column];
  out[column] = sum / rows;
}

// Matrix products

kernel void matrix_product(global float* out, global const float* a, global const float* b, int n) {
  int column = get_global_id(0), row = get_global_id(1);
  if (column >= n || row >= n) return;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  out[row * n + column] = sum;
}

kernel void add_matrix_product(global float* out, global const float* a, global const float* b, int n) {
  int column = get_global_id(0), row = get_global_id(1);
  if (column >= n || row >= n) return;
  for (int k = 0; k < n; ++k) out[row * n + column] += a[row * n + k] * b[k * n + column];
}

kernel void sparse_matrix_vector(global float* out, global const float* values, global const int* columns,
                                 global const float* x, int rows, int per_row) {
  int row = get_global_id(0);
  if (row >= rows) return;
  float sum = 0;
  for (int j = row * per_row; j < (row + 1) * per_row; ++j) sum += values[j] * x[columns[j]];
  out[row] = sum;
}

// Histograms

kernel void histogram(global int* bins, global const uchar* in, int n) {
  int i = get_global_id(0);
  if (i < n) atomic_add(&bins[in[i]], 1);
}

// Arrays of structs

typedef struct {
  float x, y, z, vx, vy, vz, mass;
} Particle;

typedef struct {
  float x, y, z;
} Point;

kernel void move_particles(global Particle* all, float dt, int n) {
  int i = get_global_id(0);
  if (i >= n) return;
  all[i].vz -= 9.81f * dt;
  all[i].x += all[i].vx * dt;
  all[i].y += all[i].vy * dt;
  all[i].z += all[i].vz * dt;
}

kernel void nearest_centre(global int* out, global const Point* points, global const Point* centres, int count, int n) {
  int i = get_global_id(0), nearest = 0;
  if (i >= n) return;
  float least = 1e30f;
  for (int c = 0; c < count; ++c) {
    float dx = points[i].x - centres[c].x, dy = points[i].y - centres[c].y, dz = points[i].z - centres[c].z;
    float distance = fma(dx, dx, fma(dy, dy, dz * dz));
    if (distance < least) least = distance, nearest = c;
  }
  out[i] = nearest;
}

kernel void all_pairs(global float* out, global const Point* points, int n) {
  int i = get_global_id(0);
  if (i >= n) return;
  float potential = 0;
  for (int j = 0; j < n; ++j) {
    float dx = points[j].x - points[i].x, dy = points[j].y - points[i].y, dz = points[j].z - points[i].z;
    potential += rsqrt(dx * dx + dy * dy + dz * dz + 0.01f);
  }
  out[i] = potential;
}

// Others

kernel void transpose(global float* out, global const float* in, int n) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x < n && y < n) out[x * n + y] = in[y * n + x];
}

kernel void mandelbrot(global int* out, float step, int n) {
  int column = get_global_id(0), row = get_global_id(1), count = 0;
  if (column >= n || row >= n) return;
  float real = fma((float)column, step, -2.0f), imaginary = fma((float)row, step, -1.5f), x = 0, y = 0;
  while (count < 256 && fma(x, x, y * y) < 4) {
    float next = fma(x, x, fma(-y, y, real));
    y = fma(2 * x, y, imaginary);
    x = next;
    ++count;
  }
  out[row * n + column] = count;
}

kernel void hash_words(global int* out, global const int* in, int n) {
  int i = get_global_id(0);
  if (i >= n) return;
  uint state = in[i];
  for (int round = 0; round < 64; ++round) state = (state ^ state >> 15) * 2246822519u + round;
  out[i] = state;
}

kernel void find_in_sorted(global int* out, global const int* keys, int count, int n) {
  int i = get_global_id(0), low = 0, high = count;
  if (i >= n) return;
  while (low < high) {
    int middle = (low + high) / 2;
    if (keys[middle] / 64 + middle < i % count) low = middle + 1;
    else high = middle;
  }
  out[i] = low;
}

kernel void price_options(global float* out, global const float* spot, global const float* years, int n) {
  int i = get_global_id(0);
  if (i >= n) return;
  float time = years[i] + 0.5f, spread = 0.3f * sqrt(time);
  float d = (log(spot[i] + 1) + 0.065f * time) / spread;
  out[i] = (spot[i] + 1) * erfc(-d * 0.70710678f) + exp(-0.02f * time) * erfc((spread - d) * 0.70710678f);
}

// Images

kernel void halve_image(global uchar* out, global const uchar* in, int n) {
  int x = get_global_id(0), y = get_global_id(1), i = 2 * y * 2 * n + 2 * x;
  if (x < n && y < n) out[y * n + x] = (in[i] + in[i + 1] + in[i + 2 * n] + in[i + 2 * n + 1] + 2) / 4;
}

kernel void luma_to_rgb(global uchar* out, global const uchar* luma, global const uchar* chroma, int n) {
  int x = get_global_id(0), y = get_global_id(1), i = y * n + x;
  if (x >= n || y >= n) return;
  int light = luma[i], blue = chroma[y / 2 * n + x / 2 * 2] - 128, red = chroma[y / 2 * n + x / 2 * 2 + 1] - 128;
  out[3 * i] = min(max(light + 359 * red / 256, 0), 255);
  out[3 * i + 1] = min(max(light - (88 * blue + 183 * red) / 256, 0), 255);
  out[3 * i + 2] = min(max(light + 454 * blue / 256, 0), 255);
}

kernel void blur_columns(global float* out, global const float* in, global const float* weights, int radius, int n) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= n || y >= n) return;
  float sum = 0;
  for (int d = -radius; d <= radius; ++d) sum += weights[d + radius] * in[min(max(y + d, 0), n - 1) * n + x];
  out[y * n + x] = sum;
}

kernel void dilate(global uchar* out, global const uchar* in, int n) {
  int x = get_global_id(0), y = get_global_id(1), most = 0;
  if (x < 2 || y < 2 || x >= n - 2 || y >= n - 2) return;
  for (int dy = -2; dy <= 2; ++dy)
    for (int dx = -2; dx <= 2; ++dx) most = max(most, (int)in[(y + dy) * n + x + dx]);
  out[y * n + x] = most;
}

kernel void shear_image(global float* out, global const float* in, int n) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x < n && y < n) out[y * n + x] = in[(y + x / 3) % n * n + (x + y / 5) % n];
}

// Neural networks

kernel void normalize_rows(global float* out, global const float* in, global const float* gain, int rows, int columns) {
  int row = get_global_id(0);
  if (row >= rows) return;
  global const float* own = in + row * columns;
  float squares = 0;
  for (int j = 0; j < columns; ++j) squares += own[j] * own[j];
  float scale = rsqrt(squares / columns + 1e-5f);
  for (int j = 0; j < columns; ++j) out[row * columns + j] = own[j] * scale * gain[j];
}

kernel void add_bias(global float* values, global const float* bias, int channels, int n) {
  int i = get_global_id(0);
  if (i < n) values[i] = fmax(values[i] * 0.5f + bias[i % channels], 0.25f);
}

kernel void look_up_embeddings(global float* out, global const float* table, global const int* tokens, int width, int n) {
  int i = get_global_id(0);
  if (i < n) out[i] = table[tokens[i / width] * width + i % width];
}

kernel void best_class(global int* out, global const float* scores, int classes, int n) {
  int i = get_global_id(0), best = 0;
  if (i >= n) return;
  float most = scores[i * classes];
  for (int c = 1; c < classes; ++c)
    if (scores[i * classes + c] > most) most = scores[i * classes + c], best = c;
  out[i] = best;
}

kernel void pairwise_distances(global float* out, global const float* a, global const float* b, int features, int n) {
  int column = get_global_id(0), row = get_global_id(1);
  if (column >= n || row >= n) return;
  float sum = 0;
  for (int k = 0; k < features; ++k) {
    float difference = a[row * features + k] - b[column * features + k];
    sum += difference * difference;
  }
  out[row * n + column] = sqrt(sum);
}

// Signals, fields and graphs

kernel void filter_signal(global float* out, global const float* in, global const float* taps, int count, int n) {
  int i = get_global_id(0);
  if (i >= n) return;
  float sum = 0;
  for (int k = 0; k < count; ++k) sum += taps[k] * in[i + k];
  out[i] = sum;
}

kernel void curl_step(global float* field, global const float* ex, global const float* ey, int n) {
  size_t x = get_global_id(0), y = get_global_id(1), i = y * n + x;
  if (x < n - 1 && y < n - 1) field[i] = 0.5f * field[i] + 0.1f * (ex[i + 1] - ex[i] + ey[i + n] - ey[i]) + 1;
}

kernel void shortest_paths(global int* out, global const int* lengths, int via, int n) {
  int to = get_global_id(0), from = get_global_id(1);
  if (to < n && from < n) out[from * n + to] = min(lengths[from * n + to], lengths[from * n + via] + lengths[via * n + to]);
}

kernel void sum_neighbours(global float* out, global const float* ranks, global const int* degrees,
                           global const int* neighbours, int n) {
  int i = get_global_id(0);
  if (i >= n) return;
  float sum = 0;
  for (int k = 0; k < degrees[i]; ++k) sum += ranks[neighbours[i * 8 + k]];
  out[i] = 0.15f + 0.85f * sum;
}

kernel void count_matches(global int* count, global const uchar* text, global const uchar* pattern, int length, int n) {
  int i = get_global_id(0), differences = 0;
  if (i >= n) return;
  for (int k = 0; k < length; ++k) differences += (text[i + k] ^ pattern[k]) & 1;
  if (differences < 2) atomic_add(count, 1);
}

// With barriers, in groups of 256 or 16 by 16

kernel void sum_groups(global int* out, global const int* in, int each) {
  local int sums[256];
  int own = get_local_id(0), sum = 0;
  for (int k = 0; k < each; ++k) sum += in[get_global_id(0) * each + k];
  sums[own] = sum;
  for (int half_way = get_local_size(0) / 2; half_way > 0; half_way /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (own < half_way) sums[own] += sums[own + half_way];
  }
  if (own == 0) out[get_group_id(0)] = sums[0];
}

kernel void scan_groups(global int* out, global const int* in) {
  local int sums[256];
  int own = get_local_id(0), sum = in[get_global_id(0)];
  for (int step = 1; step < get_local_size(0); step *= 2) {
    sums[own] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (own >= step) sum += sums[own - step];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[get_global_id(0)] = sum;
}

kernel void tiled_product(global float* out, global const float* a, global const float* b, int n) {
  local float left[16][16], right[16][16];
  int x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int start = 0; start < n; start += 16) {
    left[y][x] = a[row * n + start + x];
    right[y][x] = b[(start + y) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 16; ++k) sum += left[y][k] * right[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[row * n + column] = sum;
}

kernel void tiled_transpose(global float* out, global const float* in, int n) {
  local float tile[16][17];
  int x = get_local_id(0), y = get_local_id(1), left = get_group_id(0) * 16, top = get_group_id(1) * 16;
  tile[y][x] = in[(top + y) * n + left + x];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[(left + y) * n + top + x] = tile[x][y];
}

// These make the inputs, and are not timed.

#define DEFINE_RANDOM(name, T)                                    \
  kernel void name(global T* out, int seed, int bound, int n) {   \
    uint i = get_global_id(0), bits = i + 0x9E3779B9u * (seed + 1); \
    bits = (bits ^ bits >> 16) * 0x85EBCA6Bu;                     \
    bits = (bits ^ bits >> 13) * 0xC2B2AE35u;                     \
    if (i < n) out[i] = (T)((bits >> 8) * 0x1p-24f * bound);      \
  }
DEFINE_RANDOM(random_floats, float)
DEFINE_RANDOM(random_ints, int)
DEFINE_RANDOM(random_bytes, uchar)
