#include "runtime/program/batches.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_set>

#include "runtime/backend/backend.hpp"

namespace koine::detail {
namespace {

// Work is measured in the bytes of text that a unit reaches, since compilers inline nearly all.

/// It bounds the memory of the compilers that run at once, and the copies of shared functions.
constexpr unsigned batch_limit = 16;

std::uint64_t least_batch_for(const module::Module& module) {
  for (const backend::Backend* backend : backend::built_in()) {
    if (module.target.starts_with(backend->name)) return backend->least_batch;
  }
  return 2 << 10;
}

std::vector<std::uint32_t> pieces_reached(const module::Module& module,
                                          std::span<const std::uint32_t> units) {
  std::vector<std::uint32_t> reached;
  std::unordered_set<std::uint32_t> seen;
  const auto reach = [&](const std::vector<std::uint32_t>& pieces) {
    for (const std::uint32_t piece : pieces) {
      if (seen.insert(piece).second) reached.push_back(piece);
    }
  };
  for (const std::uint32_t unit : units) reach(module.units.at(unit).pieces);
  std::size_t followed = 0;
  while (followed < reached.size()) reach(module.pieces.at(reached[followed++]).uses);
  return reached;
}

std::uint64_t work_of(const module::Module& module, std::uint32_t unit) {
  std::uint64_t bytes = 0;
  for (const std::uint32_t piece : pieces_reached(module, {&unit, 1})) {
    bytes += module.pieces[piece].text.size();
  }
  return bytes;
}

/// Into at most `most` runs of about equal work, each of at least about `least`.
std::vector<Batch> divided(const module::Module& module, Batch units, std::uint64_t least,
                           unsigned most) {
  std::ranges::sort(units);
  std::vector<std::uint64_t> works(units.size());
  std::ranges::transform(units, works.begin(), [&](auto unit) { return work_of(module, unit); });
  const std::uint64_t total = std::reduce(works.begin(), works.end()) + 1;
  std::vector<Batch> batches(std::clamp<std::uint64_t>(total / least, 1, most));
  std::uint64_t before = 0;
  for (std::size_t i = 0; i < units.size(); before += works[i++]) {
    batches[(before + works[i] / 2) * batches.size() / total].push_back(units[i]);
  }
  std::erase(batches, Batch{});
  return batches;
}

}  // namespace

bool is_built_by_driver(const module::Module& module) {
  return !module.units.empty() && module.units[0].format == module::CodeUnit::Format::opencl_c;
}

std::string text_of(const module::Module& module, const Batch& batch) {
  std::vector<std::uint32_t> pieces = pieces_reached(module, batch);
  std::ranges::sort(pieces);
  std::string text = module.pieces.front().text;
  std::uint32_t last = 0;
  for (const std::uint32_t piece : pieces) {
    if (piece != last + 1) text += module.pieces[piece].line_directive;
    text += module.pieces[piece].text;
    last = piece;
  }
  return text + module.pieces.back().text;
}

std::vector<Batch> batches_for_all(const module::Module& module) {
  Batch all(module.units.size());
  std::iota(all.begin(), all.end(), 0);
  // Few processors may be there, so each batch is long enough for its fixed cost not to count.
  return divided(module, std::move(all), 16 * least_batch_for(module),
                 is_built_by_driver(module) ? 1 : batch_limit);
}

module::Module with_built_units(module::Module module, std::span<const Batch> batches,
                                std::vector<module::CodeUnit> code) {
  std::vector<std::uint32_t> batch_of(module.units.size());
  for (std::uint32_t batch = 0; batch < batches.size(); ++batch) {
    for (const std::uint32_t unit : batches[batch]) batch_of[unit] = batch;
  }
  for (auto* kernels : {&module.kernels, &module.children}) {
    for (module::Kernel& kernel : *kernels) {
      for (module::Variant& variant : kernel.variants) variant.unit = batch_of[variant.unit];
    }
  }
  if (!module.initializer.empty()) module.initializer_unit = batch_of[module.initializer_unit];
  module.units = std::move(code);
  module.pieces.clear();
  return module;
}

BatchPlanner::BatchPlanner(const module::Module& module, unsigned processors)
    : module_{module},
      least_batch_{least_batch_for(module)},
      // OpenCL drivers build one program at a time.
      most_batches_{is_built_by_driver(module) ? 1 : std::clamp(processors, 1U, batch_limit)},
      is_worth_adding_(module.units.size()) {
  for (const auto* kernels : {&module.kernels, &module.children}) {
    for (const module::Kernel& kernel : *kernels) {
      for (const module::Variant& variant : kernel.variants) {
        if (variant.least_items() == 0) is_worth_adding_[variant.unit] = true;
      }
    }
  }
}

std::vector<Batch> BatchPlanner::plan(Batch needed, Extent extent) {
  std::ranges::sort(needed);
  if (extent == Extent::with_others) {
    std::uint64_t work = 0;
    for (const std::uint32_t unit : needed) work += work_of(module_, unit);
    std::uint64_t budget = std::max(work, least_batch_);
    if (rounds_ > 0) budget = budget * most_batches_ << std::min(2 * rounds_ - 1, 20U);
    ++rounds_;
    add_others(needed, budget - work);
  }
  return divided(module_, std::move(needed), least_batch_, most_batches_);
}

/// Programs mostly ask for their kernels in the order of the source.
void BatchPlanner::add_others(Batch& units, std::uint64_t budget) const {
  const Batch needed = units;
  const std::size_t count = module_.units.size();
  for (std::size_t step = 1; step < count; ++step) {
    const auto unit = static_cast<std::uint32_t>((needed.back() + step) % count);
    if (!is_worth_adding_[unit] || std::ranges::binary_search(needed, unit)) continue;
    const std::uint64_t work = work_of(module_, unit);
    if (work > budget) return;
    budget -= work;
    units.push_back(unit);
  }
}

void BatchPlanner::note_tried(const Batch& batch) {
  for (const std::uint32_t unit : batch) is_worth_adding_[unit] = false;
}

bool BatchPlanner::has_tried_all() const { return std::ranges::count(is_worth_adding_, true) == 0; }

}  // namespace koine::detail
