// C = A B for row-major n x n matrices, where n is a multiple of the tile's sides.
//
// A group computes a BM x BN tile of C, BK columns of A at a time; a work-item keeps TM x TN of it
// in registers. Launch it on n / TN * (BM / TM) by n / BM work-items.

#define ACROSS (BN / TN)
#define ITEMS (ACROSS * (BM / TM))
// Each work-item's share of the float4s of one step.
#define A_LOADS (BM * BK / 4 / ITEMS)
#define B_LOADS (BN * BK / 4 / ITEMS)

#if A_LOADS * ITEMS != BM * BK / 4 || B_LOADS * ITEMS != BN * BK / 4 || ACROSS % 8 != 0
#error the work-items cannot share these tiles evenly
#endif

#define FOR(i, count) _Pragma("unroll") for (int i = 0; i < (count); ++i)

kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void sgemm(
    int n, global const float4* restrict a, global const float4* restrict b, global float4* restrict c) {
  // Two of each, so that one fills while the other is read. A's is transposed, and padded so that
  // the stores which transpose it spread over the banks.
  local float4 a_tile[2][BK][BM / 4 + 1];
  local float4 b_tile[2][BK][BN / 4];

  // 32 consecutive work-items cover 8 x 4 places, and so read few distinct words of either tile.
  const uint item = get_local_id(0);
  const uint x = item / 32 % (ACROSS / 8) * 8 + item % 8;
  const uint y = item / 32 / (ACROSS / 8) * 4 + item % 32 / 8;
  const uint pitch = n / 4;
  const uint a_row = item / (BK / 4), a_column = item % (BK / 4);
  const uint b_row = item / (BN / 4), b_column = item % (BN / 4);
  a += (get_group_id(1) * BM + a_row) * pitch + a_column;
  b += b_row * pitch + get_group_id(0) * (BN / 4) + b_column;

  float4 next_a[A_LOADS], next_b[B_LOADS];
#define LOAD                                                           \
  FOR(i, A_LOADS) next_a[i] = a[i * (ITEMS / (BK / 4)) * pitch];       \
  FOR(i, B_LOADS) next_b[i] = b[i * (ITEMS / (BN / 4)) * pitch];       \
  a += BK / 4, b += BK * pitch
#define STORE(side)                                                                                \
  FOR(i, A_LOADS) {                                                                                \
    local float* column = (local float*)a_tile[side][4 * a_column] + a_row + i * (ITEMS / (BK / 4)); \
    column[0] = next_a[i].x, column[BM + 4] = next_a[i].y;                                         \
    column[2 * (BM + 4)] = next_a[i].z, column[3 * (BM + 4)] = next_a[i].w;                        \
  }                                                                                                \
  FOR(i, B_LOADS) b_tile[side][b_row + i * (ITEMS / (BN / 4))][b_column] = next_b[i];              \
  barrier(CLK_LOCAL_MEM_FENCE)

  // Likewise two of these: the next column and row arrive during this one's products.
  float4 down[2][TM / 4], along[2][TN / 4];
#define FETCH(side, k)                                                   \
  FOR(i, TM / 4) down[(k) % 2][i] = a_tile[side][k][y + i * (BM / TM)];  \
  FOR(j, TN / 4) along[(k) % 2][j] = b_tile[side][k][x + j * ACROSS]

  float4 sums[TM][TN / 4];
  FOR(i, TM) FOR(j, TN / 4) sums[i][j] = 0;
  LOAD;
  STORE(0);
  FETCH(0, 0);
  for (int left = n / BK - 1, side = 0; left >= 0; --left) {
    if (left > 0) {
      LOAD;
    }
    FOR(k, BK) {
      if (k == BK - 1) {
        side ^= 1;
        STORE(side);
      }
      FETCH(side, (k + 1) % BK);
      FOR(i, TM / 4) FOR(j, TN / 4) {
        sums[4 * i][j] += down[k % 2][i].x * along[k % 2][j];
        sums[4 * i + 1][j] += down[k % 2][i].y * along[k % 2][j];
        sums[4 * i + 2][j] += down[k % 2][i].z * along[k % 2][j];
        sums[4 * i + 3][j] += down[k % 2][i].w * along[k % 2][j];
      }
    }
  }

  c += (get_group_id(1) * BM + 4 * y) * pitch + get_group_id(0) * (BN / 4) + x;
  FOR(i, TM) FOR(j, TN / 4) c[(i / 4 * 4 * (BM / TM) + i % 4) * pitch + j * ACROSS] = sums[i][j];
}
