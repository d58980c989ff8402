#pragma once

#include <chrono>
#include <future>
#include <list>
#include <map>
#include <memory>
#include <set>

#include "runtime/optimizer/facts.hpp"
#include "runtime/program/program_state.hpp"

namespace koine::detail {

/// A kernel's rewrites for one set of facts. Each code unit is built on a thread that nothing has
/// to wait for. One thread at a time may call it.
class RewriteSet {
 public:
  RewriteSet(const KernelState& kernel, const Facts& facts);

  /// Starts to build the unit of that rewrite, modulo their number.
  void start(std::uint32_t rewrite);
  /// Starts on the first unit that it lacks, unless the process has enough builds under way.
  void start_another();
  bool is_building() const { return !builds_.empty(); }
  /// Gives the rewrites of a unit whose build ends within the time. Throws if that has failed.
  std::vector<std::uint32_t> collect(std::chrono::milliseconds patience);

  bool has_unstarted() const { return !built_ || first_unstarted(); }
  /// By the builds that have been collected.
  std::chrono::duration<double> time_spent() const { return time_spent_; }

  // These are for rewrites that `collect` has given.
  std::uint32_t count() const { return static_cast<std::uint32_t>(built_->module.rewrites.size()); }
  const module::Rewrite& rewrite(std::uint32_t number) const {
    return built_->module.rewrites[number];
  }
  const LoadedEntry& entry(std::uint32_t number) const { return *entries_.at(number); }

 private:
  struct Order;
  struct Unit {
    std::shared_ptr<const Built> built;
    std::unique_ptr<backend::Code> code;
    std::map<std::uint32_t, LoadedEntry> entries;  ///< By rewrite.
    std::chrono::duration<double> time{};
  };

  static Unit build_unit(const Order& order);
  std::optional<std::uint32_t> first_unstarted() const;

  const KernelState& kernel_;
  const Facts& facts_;
  std::shared_ptr<const Built> built_;
  std::list<std::future<Unit>> builds_;
  std::set<std::uint32_t> started_units_;
  std::list<Unit> units_;
  std::map<std::uint32_t, const LoadedEntry*> entries_;
  std::chrono::duration<double> time_spent_{};
};

}  // namespace koine::detail
