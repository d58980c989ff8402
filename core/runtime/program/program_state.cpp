#include "runtime/program/program_state.hpp"

#include <algorithm>

#include "runtime/base/internals.hpp"
#include "runtime/memory/device_state.hpp"
#include "support/text.hpp"

namespace koine::detail {
namespace {

constexpr std::uint64_t room_for_hidden_parameters = 192;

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
          .is_cpu = device.info.type == DeviceInfo::Type::cpu};
}

}  // namespace

KernelState::KernelState(const ProgramState& program, const LoadedUnits& units,
                         const module::Kernel& description)
    : program_{program},
      description_{description},
      enqueues_{has_slot(description, module::Slot::Source::enqueue_buffer)},
      reports_{has_report_slot(description) ||
               (enqueues_ && std::ranges::any_of(program.module().children, has_report_slot))},
      takes_pipes_{has_parameter(description, Parameter::Kind::pipe)},
      takes_images_{has_parameter(description, Parameter::Kind::image)},
      takes_details_{has_slot(description, module::Slot::Source::argument_details)},
      may_be_given_addresses_{program.variables() != nullptr ||
                              std::ranges::any_of(signature().parameters, has_room_for_address)} {
  for (const module::Variant& variant : description.variants) {
    entries_.push_back({variant, units[variant.unit]->function(variant.symbol)});
  }
  const backend::Function& general = *entries_.back().function;
  limits_ = limits_for(program.device().driver(), general);
  limits_.folds_groups = has_slot(description, module::Slot::Source::group_rows);
  if (const std::uint64_t largest = description.largest_group; largest != 0) {
    limits_.max_group_size = std::min(limits_.max_group_size, largest);
    limits_.largest_group_to_try = std::min(limits_.largest_group_to_try, largest);
  }
  info_ = general.info;
  info_.max_group_size = static_cast<std::uint32_t>(limits_.max_group_size);
  info_.local_memory_size =
      std::max(info_.local_memory_size + description.dynamic_local_size, description.local_size);
}

const char* KernelState::need_of_host() const {
  if (enqueues_) return "enqueues kernels";
  return takes_pipes_ ? "takes a pipe" : nullptr;
}

std::shared_ptr<ProgramState> ProgramState::load(DeviceState& device, module::Module module,
                                                 Origin origin, bool was_cached) {
  auto program =
      std::make_shared<ProgramState>(device, std::move(module), std::move(origin), was_cached);
  return {program.get(),
          [&device, program](const ProgramState*) mutable { device.retire(std::move(program)); }};
}

ProgramState::ProgramState(DeviceState& device, module::Module module, Origin origin,
                           bool was_cached)
    : device_{device},
      module_{std::move(module)},
      origin_{std::move(origin)},
      was_cached_{was_cached} {
  if (!module_.kernels.empty()) load_code();
  for (module::CodeUnit& unit : module_.units) unit.code = std::string{};
  if (!units_.empty() && module_.variables_size > 0) initialize_variables();
}

std::string ProgramState::vendor_compiler() const {
  for (const auto& [kind, path, identity] : module_.dependencies) {
    if (kind == module::Dependency::Kind::tool) return path;
  }
  return {};
}

void ProgramState::check_parameter_sizes() const {
  const std::uint64_t limit = device_.driver().traits.max_parameter_bytes;
  for (const module::Kernel& kernel : module_.kernels) {
    std::uint64_t bytes = 0;
    for (const Parameter& parameter : kernel.signature.parameters)
      bytes +=
          parameter.kind == Parameter::Kind::value ? parameter.type.size : sizeof(std::uint64_t);
    if (bytes + room_for_hidden_parameters <= limit) continue;
    fail(Reason::parameter_size,
         "the parameters of '{}' take {} bytes, and with Koine's own pass the limit of {} on {}: "
         "pass "
         "large values in a buffer",
         kernel.signature.name, bytes, limit, device_.description());
  }
}

void ProgramState::load_code() {
  try {
    for (const module::CodeUnit& unit : module_.units) {
      units_.push_back(device_.driver().load(unit, module_.driver_options));
    }
  } catch (const Error& error) {
    if (const std::string tool = vendor_compiler();
        error.code() == Code::no_compiler && !tool.empty()) {
      fail(error.code(), "{} It was compiled by {}, and the driver is {}.", error.what(), tool,
           device_.info().driver_version);
    }
    // Some drivers refuse the whole program for this, which is no bug of Koine's.
    const std::uint64_t limit = device_.info().local_memory_size;
    for (const module::Kernel& kernel : module_.kernels) {
      if (kernel.local_size <= limit) continue;
      fail(Reason::local_memory,
           "'{}' declares {} bytes of local memory, but the limit on {} is {}",
           kernel.signature.name, kernel.local_size, device_.description(), limit);
    }
    check_parameter_sizes();
    throw;
  }
}

void ProgramState::initialize_variables() {
  using backend::Operand;
  const std::uint64_t size = module_.variables_size;
  if (size > device_.info().max_buffer_size) {
    fail(Code::out_of_memory, "the program's variables take {} bytes, but {} allows {} at most",
         size, device_.description(), device_.info().max_buffer_size);
  }
  variables_ = device_.pool().allocate(backend::Memory::Kind::fixed, size);
  const auto initializer = module_.initializer.empty()
                               ? nullptr
                               : units_[module_.initializer_unit]->function(module_.initializer);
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

std::vector<std::string> ProgramState::driver_binaries() const {
  check_not_inherited(device_.birthplace());
  std::vector<std::string> binaries;
  binaries.reserve(units_.size());
  for (const auto& unit : units_) binaries.push_back(unit->driver_binary());
  return binaries;
}

KernelState& ProgramState::kernel(std::string_view name) {
  const auto name_of = [](const module::Kernel& kernel) -> std::string_view {
    return kernel.signature.name;
  };
  check_not_inherited(device_.birthplace());
  const std::lock_guard lock{mutex_};
  if (const auto known = kernels_.find(name); known != kernels_.end()) return known->second;
  const auto found = std::ranges::find(module_.kernels, name, name_of);
  if (found == module_.kernels.end()) {
    fail(Reason::unknown_name, "the program has no kernel '{}'; it has {}", name,
         module_.kernels.empty() ? "none" : joined(module_.kernels, ", ", name_of));
  }
  if (children_.empty() && has_slot(*found, module::Slot::Source::enqueue_buffer)) {
    std::vector<KernelState> children;
    children.reserve(module_.children.size());
    for (const module::Kernel& child : module_.children)
      children.emplace_back(*this, units_, child);
    children_.swap(children);
  }
  return kernels_.try_emplace(name_of(*found), *this, units_, *found).first->second;
}

}  // namespace koine::detail
