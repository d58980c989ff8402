// Part of <koine/matrix.h>: the factors, for `mma.sync` of shape m16n8k16 on sm_80 and later.
//
// A line is a row of A or a column of B. Lane `l` has parts of lines `l / 4` and `l / 4 + 8`: even
// words belong to the first, and odd words to the second. A word holds neighbours along its line.
#pragma once

KOINE_MATRIX_FUNCTION bool matrix_is_accelerated(void) { return true; }

#define KOINE_MATRIX_DEFINE_LOAD(Tile, T, Bits, along_lines)                                       \
  typedef struct {                                                                                 \
    uint koine_words[2 * sizeof(Bits)];                                                            \
  } Tile;                                                                                          \
  KOINE_MATRIX_FUNCTION void matrix_load(Tile* tile, const T* p, size_t stride,                    \
                                         matrix_layout layout) {                                   \
    const uint lane = koine_lane_in_full_warp(), in_word = 4 / sizeof(Bits);                       \
    const matrix_layout of_lines = layout == along_lines ? MATRIX_ROW_MAJOR : MATRIX_COLUMN_MAJOR; \
    KOINE_MATRIX_FOR(w, 2 * sizeof(Bits)) {                                                        \
      uint word = 0;                                                                               \
      KOINE_MATRIX_FOR(i, in_word) {                                                               \
        const size_t place = koine_matrix_place(                                                   \
            lane / 4 + w % 2 * 8, w / 2 * 8 + lane % 4 * in_word + i, stride, of_lines);           \
        word |= (uint)((const Bits*)p)[place] << i * 8 * sizeof(Bits);                             \
      }                                                                                            \
      tile->koine_words[w] = word;                                                                 \
    }                                                                                              \
  }

// On CUDA, a `local` operand would be tested for null at every load, and a generic one is not.
#if __KOINE_CUDA__
#define KOINE_MATRIX_LDMATRIX(form, results, address)                                     \
  "{ .reg .u64 row; cvta.to.shared.u64 row, " address "; ldmatrix.sync.aligned.m8n8" form \
  ".shared.b16 " results ", [row]; }"
#define KOINE_MATRIX_ADDRESS(p) "l"((const void*)(p))
#else
#define KOINE_MATRIX_LDMATRIX(form, results, address) \
  "ldmatrix.sync.aligned.m8n8" form ".shared.b16 " results ", [" address "];"
#define KOINE_MATRIX_ADDRESS(p) "l"(p)
#endif

#define KOINE_MATRIX_LOAD_BLOCKS(form, words, p)                                    \
  __asm__ volatile(KOINE_MATRIX_LDMATRIX(".x4" form, "{%0, %1, %2, %3}", "%4")      \
                   : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3]) \
                   : KOINE_MATRIX_ADDRESS(p)                                        \
                   : "memory")

// Each lane gives the address of one row of the four blocks of 8 by 8.
#define KOINE_MATRIX_DEFINE_REAL_LOADS(Tile, T, along_lines)                                      \
  KOINE_MATRIX_DEFINE_LOAD(Tile, T, ushort, along_lines)                                          \
  KOINE_MATRIX_FUNCTION void matrix_load_aligned(Tile* tile, const local T* p, uint stride,       \
                                                 matrix_layout layout) {                          \
    const uint lane = koine_lane_in_full_warp();                                                  \
    const local ushort* bits = (const local ushort*)p;                                            \
    if (layout == along_lines) {                                                                  \
      KOINE_MATRIX_LOAD_BLOCKS("", tile->koine_words, bits + lane % 16 * stride + lane / 16 * 8); \
    } else {                                                                                      \
      KOINE_MATRIX_LOAD_BLOCKS(".trans", tile->koine_words,                                       \
                               bits + (lane % 8 + lane / 16 * 8) * stride + lane / 8 % 2 * 8);    \
    }                                                                                             \
  }

// An instruction makes 8 columns, of which a lane has two in each of its two rows.
#define KOINE_MATRIX_SUMS(kind)                                     \
  kind(sum->elements[2 * side]), kind(sum->elements[2 * side + 1]), \
      kind(sum->elements[2 * side + 4]), kind(sum->elements[2 * side + 5])

#define KOINE_MATRIX_DEFINE_REALS(T, type)                                                       \
  KOINE_MATRIX_DEFINE_REAL_LOADS(matrix_a_##T, T, MATRIX_ROW_MAJOR)                              \
  KOINE_MATRIX_DEFINE_REAL_LOADS(matrix_b_##T, T, MATRIX_COLUMN_MAJOR)                           \
  KOINE_MATRIX_FUNCTION void matrix_mad(matrix_sum_float* sum, const matrix_a_##T* a,            \
                                        const matrix_b_##T* b) {                                 \
    KOINE_MATRIX_FOR(side, 2) {                                                                  \
      __asm__ volatile("mma.sync.aligned.m16n8k16.row.col.f32." type "." type                    \
                       ".f32 "                                                                   \
                       "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"         \
                       : KOINE_MATRIX_SUMS("+f")                                                 \
                       : "r"(a->koine_words[0]), "r"(a->koine_words[1]), "r"(a->koine_words[2]), \
                         "r"(a->koine_words[3]), "r"(b->koine_words[side]),                      \
                         "r"(b->koine_words[side + 2]));                                         \
    }                                                                                            \
  }                                                                                              \
  KOINE_MATRIX_FUNCTION void matrix_convert(matrix_a_##T* a, const matrix_sum_float* sum) {      \
    KOINE_MATRIX_FOR(w, 4) {                                                                     \
      const uint low = w % 2 * 4 + w / 2 * 2;                                                    \
      __asm__("cvt.rn." type "x2.f32 %0, %1, %2;"                                                \
              : "=r"(a->koine_words[w])                                                          \
              : "f"(sum->elements[low + 1]), "f"(sum->elements[low]));                           \
    }                                                                                            \
  }
KOINE_MATRIX_DEFINE_REALS(half, "f16")
KOINE_MATRIX_DEFINE_REALS(bfloat16, "bf16")

#define KOINE_MATRIX_DEFINE_BYTE_LOADS(Tile, T, along_lines)                                \
  KOINE_MATRIX_DEFINE_LOAD(Tile, T, uchar, along_lines)                                     \
  KOINE_MATRIX_FUNCTION void matrix_load_aligned(Tile* tile, const local T* p, uint stride, \
                                                 matrix_layout layout) {                    \
    if (layout != along_lines) return matrix_load(tile, p, stride, layout);                 \
    __asm__ volatile(KOINE_MATRIX_LDMATRIX(".x2", "{%0, %1}", "%2")                         \
                     : "=r"(tile->koine_words[0]), "=r"(tile->koine_words[1])               \
                     : KOINE_MATRIX_ADDRESS(p + koine_lane_in_full_warp() % 16 * stride)    \
                     : "memory");                                                           \
  }

#define KOINE_MATRIX_DEFINE_BYTES(T, type)                                          \
  KOINE_MATRIX_DEFINE_BYTE_LOADS(matrix_a_##T, T, MATRIX_ROW_MAJOR)                 \
  KOINE_MATRIX_DEFINE_BYTE_LOADS(matrix_b_##T, T, MATRIX_COLUMN_MAJOR)              \
  KOINE_MATRIX_FUNCTION void matrix_mad(matrix_sum_int* sum, const matrix_a_##T* a, \
                                        const matrix_b_##T* b) {                    \
    KOINE_MATRIX_FOR(side, 2) {                                                     \
      __asm__ volatile("mma.sync.aligned.m16n8k16.row.col.s32." type "." type       \
                       ".s32 "                                                      \
                       "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"        \
                       : KOINE_MATRIX_SUMS("+r")                                    \
                       : "r"(a->koine_words[0]), "r"(a->koine_words[1]),            \
                         "r"(b->koine_words[side]));                                \
    }                                                                               \
  }
KOINE_MATRIX_DEFINE_BYTES(char, "s8")
KOINE_MATRIX_DEFINE_BYTES(uchar, "u8")

// Memory is written in sectors of 32 bytes, so each store should fill a row's sector. For numbers
// of 16 bits, neighbouring lanes first trade a pair of columns.
#define KOINE_MATRIX_TRY_WIDE_STORE koine_matrix_try_wide_store

#define KOINE_MATRIX_DEFINE_WIDE_STORE_16(T)                                                \
  KOINE_MATRIX_FUNCTION bool koine_matrix_try_wide_store(const matrix_sum_float* sum, T* p, \
                                                         size_t stride) {                   \
    if (((size_t)p | stride * sizeof(T)) % sizeof(uint2) != 0) return false;                \
    matrix_a_##T rounded;                                                                   \
    matrix_convert(&rounded, sum);                                                          \
    const bool is_odd = koine_lane_in_full_warp() % 2 != 0;                                 \
    KOINE_MATRIX_FOR(r, 2) {                                                                \
      const uint left = rounded.koine_words[r], right = rounded.koine_words[r + 2];         \
      const uint traded = koine_matrix_from_partner(is_odd ? left : right, 1);              \
      *(uint2*)(p + matrix_row(4 * r) * stride + matrix_column(0) + (is_odd ? 6 : 0)) =     \
          (uint2)(is_odd ? traded : left, is_odd ? right : traded);                         \
    }                                                                                       \
    return true;                                                                            \
  }
KOINE_MATRIX_DEFINE_WIDE_STORE_16(half)
KOINE_MATRIX_DEFINE_WIDE_STORE_16(bfloat16)

#define KOINE_MATRIX_DEFINE_WIDE_STORE_32(T)                                              \
  KOINE_MATRIX_FUNCTION bool koine_matrix_try_wide_store(const matrix_sum_##T* sum, T* p, \
                                                         size_t stride) {                 \
    if (((size_t)p | stride * sizeof(T)) % sizeof(T##2) != 0) return false;               \
    KOINE_MATRIX_FOR(pair, MATRIX_ELEMENTS / 2) {                                         \
      *(T##2 *)(p + matrix_row(2 * pair) * stride + matrix_column(2 * pair)) =            \
          (T##2)(sum->elements[2 * pair], sum->elements[2 * pair + 1]);                   \
    }                                                                                     \
    return true;                                                                          \
  }
KOINE_MATRIX_DEFINE_WIDE_STORE_32(float)
KOINE_MATRIX_DEFINE_WIDE_STORE_32(int)
