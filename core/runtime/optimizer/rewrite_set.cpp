#include "runtime/optimizer/rewrite_set.hpp"

#include <thread>

#include "runtime/base/internals.hpp"
#include "runtime/base/shutdown.hpp"
#include "runtime/base/trace.hpp"
#include "runtime/memory/device_state.hpp"
#include "support/os/thread.hpp"

namespace koine::detail {
namespace {

std::atomic<unsigned> builds_under_way = 0;

struct CountedBuild {
  CountedBuild() { ++builds_under_way; }
  CountedBuild(const CountedBuild&) = delete;
  ~CountedBuild() { --builds_under_way; }
};

/// The program's own threads keep most of the processors.
bool has_room_for_build() {
  static const unsigned most = std::clamp(os::usable_processors() / 4, 1U, 4U);
  return builds_under_way < most;
}

/// A binary lists none.
std::vector<module::Dependency> tools_of(const module::Module& module) {
  std::vector<module::Dependency> tools = module.dependencies;
  std::erase_if(tools, [](const module::Dependency& used) {
    return used.kind != module::Dependency::Kind::tool;
  });
  return tools;
}

}  // namespace

/// All that a build needs, since the program may be gone before it ends.
struct RewriteSet::Order {
  backend::Device& device;
  std::shared_ptr<const module::Request> request;
  std::vector<module::Dependency> tools;  ///< Of the plain variant, as are the next two.
  std::uint32_t vendor_version = 0;
  std::vector<std::uint32_t> samplers;
  module::Specialization specialization;
  std::shared_ptr<const Built> built;  ///< Null until the kernel has been translated.
  std::uint32_t rewrite = 0;
};

RewriteSet::RewriteSet(const KernelState& kernel, const Facts& facts)
    : kernel_{kernel}, facts_{facts} {}

RewriteSet::Unit RewriteSet::build_unit(const Order& order) {
  const auto start = std::chrono::steady_clock::now();
  Unit unit{order.built};
  if (!unit.built) {
    module::Request request = *order.request;
    request.specialization = order.specialization;
    unit.built = std::make_shared<const Built>(build(request));
    const module::Module& module = unit.built->module;
    if (module.vendor_version != order.vendor_version || module.samplers != order.samplers ||
        (!order.tools.empty() && tools_of(module) != order.tools))
      fail(Code::invalid_source, "the compiler has changed since the program was built");
  }
  const module::Module& module = unit.built->module;
  if (module.rewrites.empty()) return unit;
  const std::array batches{
      Batch{module.rewrites[order.rewrite % module.rewrites.size()].variant.unit}};
  const module::CodeUnit code = assemble(unit.built->recipe, module, batches).front().get();

  const ShutdownDelay delay;
  if (is_shutting_down()) return unit;
  unit.code = order.device.load(code, module.driver_options);
  for (std::uint32_t number = 0; number < module.rewrites.size(); ++number) {
    const module::Variant& variant = module.rewrites[number].variant;
    if (variant.unit == batches.front().front())
      unit.entries.try_emplace(number, variant, unit.code->function(variant.symbol));
  }
  unit.time = std::chrono::steady_clock::now() - start;
  return unit;
}

/// The first build also translates the kernel, which all the others need.
void RewriteSet::start_another() {
  if (!has_room_for_build()) return;
  if (const auto next = built_ || is_building() ? first_unstarted() : 0) start(*next);
}

void RewriteSet::start(std::uint32_t number) {
  if (built_) started_units_.insert(rewrite(number % count()).variant.unit);
  const ProgramState& program = kernel_.program();
  Order order{program.device().driver(),
              program.rewritable().request,
              tools_of(program.module()),
              program.module().vendor_version,
              program.module().samplers,
              {kernel_.signature().name, facts_},
              built_,
              number};
  std::packaged_task<Unit()> task{[order = std::move(order)] { return build_unit(order); }};
  std::future<Unit> result = task.get_future();
  std::thread{[task = std::move(task), counted = std::make_unique<CountedBuild>()]() mutable {
    task();
  }}.detach();
  builds_.push_back(std::move(result));
}

std::vector<std::uint32_t> RewriteSet::collect(std::chrono::milliseconds patience) {
  const auto ended = std::ranges::find_if(builds_, [&](const std::future<Unit>& build) {
    return build.wait_for(patience) == std::future_status::ready;
  });
  if (ended == builds_.end()) return {};
  std::future<Unit> build = std::move(*ended);
  builds_.erase(ended);
  const Unit& unit = units_.emplace_back(build.get());
  time_spent_ += unit.time;
  if (!built_) {
    built_ = unit.built;
    for (const std::string& obstacle : built_->module.obstacles)
      trace::add_remark(kernel_.signature().name, obstacle);
  }
  std::vector<std::uint32_t> added;
  for (const auto& [number, entry] : unit.entries) {
    entries_[number] = &entry;
    started_units_.insert(entry.variant.unit);
    added.push_back(number);
  }
  return added;
}

std::optional<std::uint32_t> RewriteSet::first_unstarted() const {
  for (std::uint32_t number = 0; built_ && number < count(); ++number) {
    if (!started_units_.contains(rewrite(number).variant.unit)) return number;
  }
  return std::nullopt;
}

}  // namespace koine::detail
