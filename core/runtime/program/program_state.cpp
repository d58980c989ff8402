#include "runtime/program/program_state.hpp"

#include <algorithm>

#include "runtime/base/checks.hpp"
#include "runtime/base/internals.hpp"
#include "runtime/memory/device_state.hpp"
#include "runtime/program/demands.hpp"
#include "support/instance_names.hpp"
#include "support/text.hpp"

namespace koine::detail {
namespace {

bool has_room_for_address(const Parameter& parameter) {
  const Type& type = parameter.type;
  if (type.kind != Type::Kind::number) return true;
  return parameter.kind != Parameter::Kind::value &&
         (type.scalar == Scalar::u64 || type.scalar == Scalar::i64);
}

bool has_slot(const module::Kernel& kernel, module::Slot::Source source) {
  const module::Variant& general = kernel.variants.back();
  return std::ranges::count(general.slots, source, &module::Slot::source) +
             std::ranges::count(general.row, source, &module::Slot::source) >
         0;
}

bool has_report_slot(const module::Kernel& kernel) {
  return has_slot(kernel, module::Slot::Source::report_buffer);
}

bool has_parameter(const module::Kernel& kernel, Parameter::Kind kind) {
  return std::ranges::count(kernel.signature.parameters, kind, &Parameter::kind) > 0;
}

LaunchLimits limits_for(const backend::Device& device, const backend::Function& function) {
  const auto& shape = device.info.max_group_shape;
  return {.max_group_size = function.info.max_group_size,
          .largest_group_to_try = function.largest_group_to_try,
          .preferred_multiple = std::max(function.info.preferred_group_multiple, 1U),
          .max_group_shape = {shape[0], shape[1], device.traits.max_group_depth},
          .max_groups = device.traits.max_groups,
          .max_items = device.traits.max_items,
          .max_total_groups = device.traits.max_total_groups,
          .compute_units = std::max(device.info.compute_units, 1U),
          .is_cpu = device.info.type == DeviceInfo::Type::cpu,
          .is_watched = is_checking_races()};
}

/// Those of the variants that any range may run.
void add_first_units(const module::Kernel& kernel, Batch& units) {
  for (const module::Variant& variant : kernel.variants) {
    if (variant.least_items() == 0) units.push_back(variant.unit);
  }
}

std::string_view kernel_name(const module::Kernel& kernel) { return kernel.signature.name; }

std::string kernels_listed(const module::Module& module) {
  std::vector<std::string> names;
  names.reserve(module.kernels.size() + module.templates.size());
  for (const module::Kernel& kernel : module.kernels) names.push_back(kernel.signature.name);
  for (const auto& [described, unit] : module.templates) {
    names.push_back(formatted("the template {}<{}>", described.name,
                              joined(described.template_parameters, ", ",
                                     [](const auto& parameter) { return parameter.name; })));
  }
  return names.empty() ? "none" : joined(names, ", ");
}

}  // namespace

KernelState::KernelState(const ProgramState& program, CodeTable& code,
                         const module::Kernel& description)
    : program_{program},
      code_{code},
      description_{description},
      entries_(description.variants.begin(), description.variants.end()),
      enqueues_{has_slot(description, module::Slot::Source::enqueue_buffer)},
      reports_{has_report_slot(description) ||
               (enqueues_ && std::ranges::any_of(program.module().children, has_report_slot))},
      takes_pipes_{has_parameter(description, Parameter::Kind::pipe)},
      takes_images_{has_parameter(description, Parameter::Kind::image)},
      takes_details_{has_slot(description, module::Slot::Source::argument_details)},
      may_be_given_addresses_{program.variables() != nullptr ||
                              std::ranges::any_of(signature().parameters, has_room_for_address)} {
  if (program.rewritable().request && !reports_ && need_of_host() == nullptr && !takes_details_) {
    history_ = std::make_unique<KernelHistory::Slot>();
  }
  for (Entry& entry : entries_) {
    if (entry.variant.least_items() != 0 && program.optimization() == Optimization::off) continue;
    if (code.has(entry.variant.unit)) {
      load(entry);
    } else {
      entry.built_from_ = entry.variant.least_items();
    }
  }
  const backend::Function& general = *entries_.back().function();
  limits_ = limits_for(program.device().driver(), general);
  limits_.folds_groups = has_slot(description, module::Slot::Source::group_rows);
  if (const std::uint64_t largest = description.largest_group; largest != 0) {
    limits_.max_group_size = std::min(limits_.max_group_size, largest);
    limits_.largest_group_to_try = std::min(limits_.largest_group_to_try, largest);
  }
  info_ = general.info;
  if (const auto lanes = signature().required_sub_group_size) {
    limits_.preferred_multiple = *lanes;
    info_.preferred_group_multiple = std::max(info_.preferred_group_multiple, *lanes);
  }
  info_.max_group_size = static_cast<std::uint32_t>(limits_.max_group_size);
  info_.local_memory_size =
      std::max(info_.local_memory_size + description.dynamic_local_size, description.local_size);
}

void KernelState::load(Entry& entry) const {
  entry.owner_ = code_.function(entry.variant.unit, entry.variant.symbol);
  entry.function_ = entry.owner_.get();
}

void KernelState::build_late(Entry& entry) const {
  check_not_inherited(program_.device().birthplace());
  std::call_once(entry.build_, [&] {
    // A later variant gives the same results.
    ignoring_failure([&] {
      code_.need({entry.variant.unit}, BatchPlanner::Extent::exact);
      load(entry);
    });
    entry.built_from_ = UINT64_MAX;
  });
}

const char* KernelState::need_of_host() const {
  if (enqueues_) return "enqueues kernels";
  return takes_pipes_ ? "takes a pipe" : nullptr;
}

std::shared_ptr<ProgramState> ProgramState::load(DeviceState& device, module::Module module,
                                                 Origin origin, Rewritable rewritable,
                                                 std::optional<Recipe> recipe, bool was_cached) {
  auto program =
      std::make_shared<ProgramState>(device, std::move(module), std::move(origin),
                                     std::move(rewritable), std::move(recipe), was_cached);
  return {program.get(),
          [&device, program](const ProgramState*) mutable { device.retire(std::move(program)); }};
}

ProgramState::ProgramState(DeviceState& device, module::Module module, Origin origin,
                           Rewritable rewritable, std::optional<Recipe> recipe, bool was_cached)
    : device_{device},
      module_{std::move(module)},
      origin_{std::move(origin)},
      rewritable_{std::move(rewritable)},
      was_cached_{was_cached},
      code_{device, module_, std::move(recipe)} {
  // If the driver is going to refuse a kernel, that is an error of the build.
  Batch doubtful;
  for (const module::Kernel& kernel : module_.kernels) {
    if (excess_of(kernel, device)) add_first_units(kernel, doubtful);
  }
  code_.need(std::move(doubtful), BatchPlanner::Extent::exact);
  if (!module_.kernels.empty() && module_.variables_size > 0) initialize_variables();
}

void ProgramState::initialize_variables() {
  using backend::Operand;
  const std::uint64_t size = module_.variables_size;
  if (size > device_.info().max_buffer_size) {
    fail(Code::out_of_memory, "the program's variables take {} bytes, but {} allows {} at most",
         size, device_.description(), device_.info().max_buffer_size);
  }
  variables_ = device_.pool().allocate(backend::Memory::Kind::fixed, size);
  std::unique_ptr<backend::Function> initializer;
  if (!module_.initializer.empty()) {
    code_.need({module_.initializer_unit}, BatchPlanner::Extent::with_others);
    initializer = code_.function(module_.initializer_unit, module_.initializer);
  }
  device_.run_aside([&](backend::Stream& stream) {
    stream.fill(*variables_, 0, size, std::array{std::byte{0}});
    for (auto& [offset, bytes] : module_.initial_bytes) {
      stream.copy({{.host = std::as_writable_bytes(std::span{bytes}).data()},
                   {.memory = variables(), .offset = offset},
                   bytes.size()});
    }
    if (!initializer) return;
    const Operand buffer{Operand::Kind::buffer, 8, variables_->address, nullptr, variables()};
    stream.launch({*initializer, 1, {1, 1, 1}, {1, 1, 1}, 0, {&buffer, 1}, {}});
  });
}

void ProgramState::save_code_into(kbin::Entry& entry) {
  check_not_inherited(device_.birthplace());
  code_.save_into(entry);
}

const module::Kernel* ProgramState::find_kernel(std::string_view name) const {
  const std::string tidy = is_instance_name(name) ? tidy_instance_name(name) : std::string{name};
  const auto found = std::ranges::find(module_.kernels, tidy, kernel_name);
  return found != module_.kernels.end() ? &*found : nullptr;
}

std::shared_ptr<ProgramState> ProgramState::late_instance(
    const std::string& name, const std::function<std::shared_ptr<ProgramState>()>& build) {
  check_not_inherited(device_.birthplace());
  std::unique_lock lock{mutex_};
  if (const auto known = late_instances_.find(name); known != late_instances_.end())
    return known->second;
  lock.unlock();
  const std::shared_ptr<ProgramState> built = build();
  const std::lock_guard relocked{mutex_};
  return late_instances_.try_emplace(name, built).first->second;
}

KernelState& ProgramState::kernel(std::string_view name) {
  check_not_inherited(device_.birthplace());
  std::unique_lock lock{mutex_};
  if (const auto known = kernels_.find(name); known != kernels_.end()) return known->second;
  lock.unlock();

  const module::Kernel* found = find_kernel(name);
  if (found == nullptr) {
    fail(Reason::unknown_name, "the program has no kernel '{}'; it has {}", name,
         kernels_listed(module_));
  }
  const bool enqueues = has_slot(*found, module::Slot::Source::enqueue_buffer);
  Batch units;
  add_first_units(*found, units);
  if (enqueues) {
    for (const module::Kernel& child : module_.children) add_first_units(child, units);
  }
  code_.need(std::move(units), BatchPlanner::Extent::with_others);

  lock.lock();
  if (children_.empty() && enqueues) {
    std::vector<KernelState> children;
    children.reserve(module_.children.size());
    for (const module::Kernel& child : module_.children) children.emplace_back(*this, code_, child);
    children_.swap(children);
  }
  return kernels_.try_emplace(kernel_name(*found), *this, code_, *found).first->second;
}

}  // namespace koine::detail
