#pragma once

// Many expressions on many samples in one build, each checked against the host.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "kernels/support/number.hpp"

namespace koine::conformance {

/// The operands that an expression may name. `n` is an int.
struct Sample {
  Value x = 0, y = 0, z = 0, n = 0;
};

struct Row {
  /// `$` stands for the number of lanes. `second` and `extra` are variables of the operands' type
  /// and of int, for functions that give a result through a pointer.
  std::string expression;
  Number type;
  /// Before rounding to `type`. Nothing where the specification leaves the result open.
  std::function<std::optional<Value>(const Sample&)> exact;
  /// With 0 it must be correctly rounded. NaN, infinite and zero results must always be exact.
  double ulps = 0;
};

struct Table {
  Number type;  ///< Of `x`, `y` and `z`.
  std::vector<Sample> samples;
  std::vector<Row> rows;
  int lanes = 1;
};

/// Fails the test for each row that is wrong, showing its first wrong sample.
void check_tables(std::vector<Table> tables);

/// How many random samples a table should have on this device.
std::size_t random_sample_count();

/// Scalars alone; with `KOINE_TEST_THOROUGH` set or on a real GPU, vectors too.
std::vector<int> lane_counts();

}  // namespace koine::conformance
