#pragma once

#include <chrono>
#include <future>
#include <list>
#include <map>
#include <memory>

#include "runtime/optimizer/facts.hpp"
#include "runtime/program/program_state.hpp"

namespace koine::detail {

/// A kernel's rewrites for one set of facts. Their code units are built one at a time, on a thread
/// that nothing has to wait for. One thread at a time may call it.
class RewriteSet {
 public:
  RewriteSet(const KernelState& kernel, const Facts& facts);

  /// Starts to build the unit of that rewrite, modulo their number, or else the first unit that it
  /// lacks. Unless the build `is_urgent`, it does nothing while the process has enough under way.
  void start(std::optional<std::uint32_t> rewrite, bool is_urgent);
  bool is_building() const { return build_.valid(); }
  /// Gives the rewrites of the unit being built, if that ends within the time. Throws if it fails.
  std::vector<std::uint32_t> collect(std::chrono::milliseconds patience);

  bool is_complete() const { return built_ && !first_missing(); }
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
  std::optional<std::uint32_t> first_missing() const;

  const KernelState& kernel_;
  const Facts& facts_;
  std::shared_ptr<const Built> built_;
  std::future<Unit> build_;
  std::list<Unit> units_;
  std::map<std::uint32_t, const LoadedEntry*> entries_;
  std::chrono::duration<double> time_spent_{};
};

}  // namespace koine::detail
