#include "kernels/support/table.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "kernels/support/runner.hpp"
#include "support/environment.hpp"
#include "support/formatted.hpp"

namespace koine::conformance {
namespace {

bool is_thorough() { return environment("KOINE_TEST_THOROUGH") || subject().is_real_gpu; }

/// Every value crosses as the bits of a ulong, in one column for each operand and result.
std::string kernel_for(const Table& table, std::size_t number) {
  const bool is_scalar = table.lanes == 1;
  std::string text = formatted(R"(kernel void table_{}(global const ulong *in, global ulong *out) {{
  const size_t i = get_global_id(0), items = get_global_size(0);
  {}$ second;
  int$ extra;
)",
                               number, table.type.name);
  for (std::size_t column = 0; column < 4; ++column) {
    const Number& type = column < 3 ? table.type : i32;
    const std::string index = formatted("{} * items + i", column);
    text += formatted("  const {0}$ {1} = as_{0}$(convert_{2}$({3}));\n", type.name, "xyzn"[column],
                      unsigned_of(type).name,
                      is_scalar ? "in[" + index + "]" : "vload$(" + index + ", in)");
  }
  for (std::size_t column = 0; column < table.rows.size(); ++column) {
    const Row& row = table.rows[column];
    const std::string bits =
        formatted("convert_ulong$(as_{}$(({})))", unsigned_of(row.type).name, row.expression);
    text += is_scalar ? formatted("  out[{} * items + i] = {};\n", column, bits)
                      : formatted("  vstore$({}, {} * items + i, out);\n", bits, column);
  }
  for (std::size_t at = 0; (at = text.find('$', at)) != text.npos;)
    text.replace(at, 1, is_scalar ? "" : std::to_string(table.lanes));
  return text + "}\n";
}

bool is_acceptable(const Row& row, const Sample& sample, Value exact, Value got) {
  if (!row.type.is_real()) return got == exact;
  if (std::isnan(exact) || std::isnan(got)) return std::isnan(exact) && std::isnan(got);
  const Value nearest = row.type.round(exact);
  if (got == nearest && std::signbit(got) == std::signbit(nearest)) return true;
  const bool is_special = exact == 0 || std::isinf(exact) ||
                          (nearest == exact && (sample.x == 0 || std::isinf(sample.x)));
  if (row.ulps == 0 || is_special || (std::isinf(got) && std::isfinite(nearest))) return false;
  const Value overflow = row.type.highest() + row.type.spacing(row.type.highest());
  const auto finite = [&](Value x) { return std::clamp(x, -overflow, overflow); };
  return std::abs(finite(got) - finite(exact)) <= row.ulps * row.type.spacing(exact);
}

/// The specification leaves these open on a device that does not report subnormal floats.
bool may_be_flushed(const Table& table, const Sample& sample, Value exact) {
  const auto is_subnormal = [](Value x) { return x != 0 && std::abs(x) < 0x1p-126L; };
  return table.type == f32 &&
         std::ranges::any_of(std::array{sample.x, sample.y, sample.z, exact}, is_subnormal);
}

void check_row(const Table& table, const Row& row, const std::uint64_t* results) {
  std::size_t checked = 0;
  std::size_t wrong = 0;
  std::string first;
  const bool flushes = !subject().has_subnormal_floats;
  for (const Sample& sample : table.samples) {
    const Value got = row.type.decode(*results++);
    const std::optional<Value> exact = row.exact(sample);
    if (exact && flushes && may_be_flushed(table, sample, *exact)) continue;
    checked += exact.has_value();
    if (!exact || is_acceptable(row, sample, *exact, got) || wrong++ != 0) continue;
    first = formatted("x = {:.20g}, y = {:.20g}, z = {:.20g}, n = {} gives {:.20g}, not {:.20g}",
                      sample.x, sample.y, sample.z, sample.n, got, *exact);
  }
  INFO(formatted("{} on {} x {}: {}", row.expression, table.type.name, table.lanes, first));
  CHECK(checked > 0);
  CHECK(wrong == 0);
}

void check_table(const KernelSource& source, const Table& table, std::size_t number) {
  std::vector<std::uint64_t> in;
  for (const auto operand : {&Sample::x, &Sample::y, &Sample::z, &Sample::n}) {
    const Number& type = operand == &Sample::n ? i32 : table.type;
    for (const Sample& sample : table.samples) in.push_back(type.encode(sample.*operand));
  }
  const std::size_t count = table.samples.size();
  std::vector<std::uint64_t> out(table.rows.size() * count);
  run(source, formatted("table_{}", number),
      Range{count / static_cast<std::size_t>(table.lanes)}.local(16), in, out);
  for (std::size_t i = 0; i < table.rows.size(); ++i)
    check_row(table, table.rows[i], &out[i * count]);
}

}  // namespace

void check_tables(std::vector<Table> tables) {
  if (!subject().has_fp64) {
    skip("the device has no doubles");
    std::erase_if(tables, [](const Table& table) { return table.type == f64; });
    for (Table& table : tables)
      std::erase_if(table.rows, [](const Row& row) { return row.type == f64; });
  }
  KernelSource source{"#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n", "-cl-std=CL2.0"};
  for (std::size_t i = 0; i < tables.size(); ++i) {
    // Whole groups of one size, since some drivers compile a kernel again for each.
    std::vector<Sample>& samples = tables[i].samples;
    const auto group = 16 * static_cast<std::size_t>(tables[i].lanes);
    samples.resize((samples.size() + group - 1) / group * group, samples.front());
    source.text += kernel_for(tables[i], i);
  }
  for (std::size_t i = 0; i < tables.size(); ++i) check_table(source, tables[i], i);
}

std::size_t random_sample_count() { return is_thorough() ? 12'000 : 300; }

std::vector<int> lane_counts() { return is_thorough() ? std::vector{1, 3} : std::vector{1}; }

}  // namespace koine::conformance
