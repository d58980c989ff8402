// Tiles, on GPUs whose sub-groups are warps. Given: THREADS, LANES, RUN, ROWS and LOOKS_BACK.
//
// A sub-group owns ROWS consecutive rows of its tile, and in each row a lane owns a run of RUN
// consecutive elements. So every access is wide and coalesced, and values keep their order.

#define ROW (LANES * RUN)
#define TILE (THREADS * ROWS * RUN)

/// The largest power of two, up to 16, that divides the size of a run.
#define RUN_ALIGNMENT(Type) ((RUN * sizeof(Type) | 16) & -(RUN * sizeof(Type) | 16))
#define RUN_OF(Type) struct __attribute__((aligned(RUN_ALIGNMENT(Type)))) { Type at[RUN]; }

#define DEFINE_RUN(n) typedef RUN_OF(koine_Input##n) koine_Run##n;
EACH_ELEMENT(DEFINE_RUN)

/// One run of each input that is read element by element.
#define RUN_MEMBER(n) koine_Run##n koine_input##n;
typedef struct { EACH_ELEMENT(RUN_MEMBER) } Runs;

/// The arguments of an expression for place `k` of `runs`, which begin at `index`.
#define ELEMENT_IN_RUN(n) , runs->koine_input##n.at[k]
#define IN_RUN index + k EACH_ELEMENT(ELEMENT_IN_RUN) UNIFORMS

Value value_in(Given given, const Runs* runs, ulong index, uint k) { return value_of(IN_RUN); }

bool are_aligned(Given given) {
#define MISALIGNMENT(n) | (size_t)given.koine_input##n % __alignof__(koine_Run##n)
  return (0 EACH_ELEMENT(MISALIGNMENT)) == 0;
}

/// The inputs are aligned, and `index` is a multiple of RUN.
void load_runs(Given given, ulong index, Runs* runs) {
#define LOAD_RUN(n) runs->koine_input##n = *(global const koine_Run##n*)(given.koine_input##n + index);
  EACH_ELEMENT(LOAD_RUN)
}

/// All of a work-item's rows, one element at a time. Only `left` are there from `index` on.
void load_elements(Given given, ulong index, uint left, Runs* runs) {
#define LOAD_ELEMENT(n) runs[r].koine_input##n.at[k] = (given.koine_input##n + index)[r * ROW + k];
  UNROLLED for (uint r = 0; r < ROWS; ++r) {
    UNROLLED for (uint k = 0; k < RUN; ++k) {
      if (r * ROW + k < left) { EACH_ELEMENT(LOAD_ELEMENT) }
    }
  }
}

/// Where this work-item's run begins in the first of its rows.
uint place_in_tile(void) { return get_sub_group_id() * ROWS * ROW + get_sub_group_local_id() * RUN; }

/// How many elements there are from `first` on, as far as a tile needs to know. Each is then tested
/// against a constant, which keeps the code for the last tile small.
uint elements_from(ulong first, ulong count) { return min(sub_sat(count, first), (ulong)TILE); }
