#include "runtime/program/code_table.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <numeric>

#include "runtime/base/internals.hpp"
#include "runtime/base/trace.hpp"
#include "runtime/memory/device_state.hpp"
#include "runtime/program/cache.hpp"
#include "runtime/program/demands.hpp"
#include "support/hash.hpp"
#include "support/os/thread.hpp"

namespace koine::detail {
namespace {

std::string key_of_batches(const Recipe& recipe) { return content_hash("batches " + recipe.key); }

}  // namespace

CodeTable::CodeTable(DeviceState& device, module::Module& module, std::optional<Recipe> recipe)
    : device_{device},
      module_{module},
      recipe_{std::move(recipe)},
      planner_{module, os::usable_processors()},
      batch_numbers_(module.units.size()),
      codes_(module.units.size()) {
  if (recipe_) {
    recall_batches();
    return;
  }
  for (std::uint32_t unit = 0; unit < module.units.size(); ++unit) {
    add({unit}, std::exchange(module.units[unit], {}));
  }
}

bool CodeTable::has(std::uint32_t unit) {
  const std::lock_guard lock{reading_};
  return codes_[unit] != nullptr;
}

std::unique_ptr<backend::Function> CodeTable::function(std::uint32_t unit,
                                                       const std::string& symbol) {
  const std::lock_guard lock{reading_};
  return codes_[unit]->function(symbol);
}

void CodeTable::need(Batch units, BatchPlanner::Extent extent) {
  const auto is_complete = [&] {
    std::erase_if(units, [&](std::uint32_t unit) { return has(unit); });
    return units.empty();
  };
  if (!recipe_ || is_complete()) return;
  std::unique_lock lock{building_};
  const auto lacks_any = [&] {
    build_ended_.wait(lock, [&] {
      return std::ranges::none_of(units,
                                  [&](std::uint32_t unit) { return under_way_.contains(unit); });
    });
    return !is_complete();
  };
  if (!lacks_any()) return;
  std::ranges::sort(units);
  units.erase(std::ranges::unique(units).begin(), units.end());

  Batch unknown = units;
  std::vector<Batch> batches = earlier_batches_for(unknown);
  if (!unknown.empty()) std::ranges::move(planner_.plan(unknown, extent), back_inserter(batches));
  build(batches, units, lock);
  // Those that failed in company get a chance by themselves.
  if (lacks_any()) build(planner_.plan(units, BatchPlanner::Extent::exact), units, lock);
  remember_batches();
}

/// Leaves in `units` those that no earlier run has built.
std::vector<Batch> CodeTable::earlier_batches_for(Batch& units) const {
  std::map<std::uint32_t, Batch> by_number;
  std::erase_if(units, [&](std::uint32_t unit) {
    if (batch_numbers_[unit] != 0) by_number[batch_numbers_[unit]];
    return batch_numbers_[unit] != 0;
  });
  for (std::uint32_t unit = 0; !by_number.empty() && unit < batch_numbers_.size(); ++unit) {
    const auto found = by_number.find(batch_numbers_[unit]);
    if (found != by_number.end()) found->second.push_back(unit);
  }
  std::vector<Batch> batches;
  batches.reserve(by_number.size());
  for (auto& [number, batch] : by_number) batches.push_back(std::move(batch));
  return batches;
}

/// Throws only for a batch that is all `needed`.
void CodeTable::build(const std::vector<Batch>& batches, const Batch& needed,
                      std::unique_lock<std::mutex>& lock) {
  for (const Batch& batch : batches) {
    planner_.note_tried(batch);
    under_way_.insert(batch.begin(), batch.end());
  }
  lock.unlock();
  std::vector<std::future<module::CodeUnit>> built;
  std::exception_ptr failure;
  try {
    built = assemble(*recipe_, module_, batches);
  } catch (...) {
    failure = std::current_exception();
  }
  lock.lock();
  for (const Batch& batch : batches) {
    for (const std::uint32_t unit : batch) under_way_.erase(unit);
  }
  build_ended_.notify_all();
  if (failure) std::rethrow_exception(failure);
  for (std::size_t i = 0; i < batches.size(); ++i) {
    try {
      add(batches[i], built[i].get());
    } catch (const Error&) {
      for (const std::uint32_t unit : batches[i]) batch_numbers_[unit] = 0;
      if (std::ranges::includes(needed, batches[i])) throw;
    }
  }
}

void CodeTable::add(Batch units, module::CodeUnit built) {
  std::unique_ptr<backend::Code> code = module_.kernels.empty() ? nullptr : load(built);
  if (!recipe_) built = {};
  const Loaded& added =
      loaded_.emplace_back(Loaded{std::move(units), std::move(built), std::move(code)});
  const std::lock_guard lock{reading_};
  for (const std::uint32_t unit : added.units) codes_[unit] = added.code.get();
}

std::unique_ptr<backend::Code> CodeTable::load(const module::CodeUnit& unit) const {
  std::optional<trace::HostSpan> span;
  if (recipe_) span.emplace("load", recipe_->name);
  try {
    return device_.driver().load(unit, module_.driver_options);
  } catch (const Error& error) {
    if (const std::string tool = vendor_compiler_of(module_);
        error.code() == Code::no_compiler && !tool.empty()) {
      fail(error.code(), "{} It was compiled by {}, and the driver is {}.", error.what(), tool,
           device_.info().driver_version);
    }
    // Some drivers refuse the whole program for such a kernel, which is no bug of Koine's.
    for (const module::Kernel& kernel : module_.kernels) {
      if (const auto excess = excess_of(kernel, device_)) throw Error{*excess};
    }
    throw;
  }
}

void CodeTable::recall_batches() {
  const std::string note = Cache::from_environment().find_note(key_of_batches(*recipe_));
  if (note.size() != std::span{batch_numbers_}.size_bytes()) return;
  std::memcpy(batch_numbers_.data(), note.data(), note.size());
  for (std::uint32_t unit = 0; unit < batch_numbers_.size(); ++unit) {
    if (batch_numbers_[unit] != 0) planner_.note_tried({unit});
  }
}

void CodeTable::remember_batches() {
  const std::uint32_t last_known = std::ranges::max(batch_numbers_);
  std::uint32_t number = last_known;
  for (const Loaded& batch : loaded_) {
    if (batch_numbers_[batch.units.front()] != 0) continue;
    ++number;
    for (const std::uint32_t unit : batch.units) batch_numbers_[unit] = number;
  }
  // A small program is one batch, which every run arrives at by itself.
  if (number == last_known || (number == 1 && planner_.has_tried_all())) return;
  const std::span bytes = std::as_bytes(std::span{batch_numbers_});
  Cache::from_environment().store_note(key_of_batches(*recipe_),
                                       {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

void CodeTable::save_into(kbin::Entry& entry) {
  if (recipe_ && module_.kernels.empty()) {
    entry.module = assemble_all(*recipe_, module_);
    return;
  }
  Batch all(module_.units.size());
  std::iota(all.begin(), all.end(), 0);
  need(std::move(all), BatchPlanner::Extent::exact);

  const std::lock_guard lock{building_};
  std::vector<Batch> batches;
  std::vector<module::CodeUnit> units;
  std::vector<std::string> binaries;
  for (const auto& [batch, built, code] : loaded_) {
    batches.push_back(batch);
    units.push_back(built);
    binaries.push_back(code ? code->driver_binary() : "");
  }
  if (recipe_) entry.module = with_built_units(module_, batches, std::move(units));
  if (!std::ranges::all_of(binaries, &std::string::empty)) entry.driver_codes = std::move(binaries);
}

}  // namespace koine::detail
