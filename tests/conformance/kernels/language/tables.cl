// Constant data keeps its layout and its values, whatever padding it has.
typedef struct { char id; int3 at; } Cell;
typedef union { char small; int word; long wide[2]; } Either;
typedef struct { char a; long b; short c; } Gaps;

constant Cell cells[2] = {{1, (int3)(1, 2, 3)}, {4, (int3)(20, 40, 60)}};
constant uchar3 colours[3] = {(uchar3)(1, 2, 3), (uchar3)(4, 5, 6), (uchar3)(7)};
constant Either eithers[3] = {{1}, {.word = 77}, {.wide = {3, 4}}};
constant Gaps gaps[3] = {{1, 2, 3}, {4, 5, 6}};
constant float limits[4] = {1, INFINITY, -INFINITY, NAN};
constant float endless = INFINITY;

int depth_of(constant Cell *cell) { return cell->at.z; }

CHECKS {
  const int one = 1 + zero;
  EXPECT(cells[one].id == 4 && depth_of(cells + one) == 60 && sizeof cells == 64);
  EXPECT(colours[one].z == 6 && colours[2 * one].y == 7);
  EXPECT(eithers[zero].word == 1 && eithers[one].word == 77 && eithers[2 * one].wide[1] == 4);
  EXPECT(gaps[one].c == 6 && gaps[2 * one].b == 0);
  EXPECT(limits[one] == endless && limits[2 * one] == -INFINITY && isnan(limits[3 * one]));

  const Cell own[2] = {{1, (int3)(1, 2, 3)}, {4, (int3)(20, 40, 60)}};
  float3 corners[3] = {(float3)(1, 2, 3), (float3)(4, 5, 6), (float3)(7, 8, 9)};
  EXPECT(own[one].at.z == 60 && corners[one].z == 6);
  DONE;
}
