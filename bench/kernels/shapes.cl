// Plain kernels of many shapes, as people first write them. shapes.cu gives this same text to nvcc,
// so it keeps to what OpenCL C and CUDA share. Each kernel has an entry in bench/shapes.cpp.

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
