// What the runtime takes for granted in a module.

#include <algorithm>
#include <bit>
#include <map>

#include "module/kbin.hpp"
#include "support/formatted.hpp"
#include "support/numbers.hpp"

namespace koine::kbin {
namespace {

using RecordsByName = std::map<std::string_view, const Type*>;

/// Far past every device's limits, and small enough that sums of sizes cannot overflow.
constexpr std::uint64_t largest_size = std::uint64_t{1} << 48;
/// A launch copies its values. Drivers take 32 KB of them at most.
constexpr std::uint64_t most_value_bytes = 64 << 20;

void require(bool holds, std::string_view what, std::string_view name) {
  if (!holds) throw module::Malformed{formatted("{} of '{}' is impossible", what, name)};
}

bool is_possible(const Type& type, const RecordsByName& records) {
  if (!std::has_single_bit(type.alignment) || type.alignment > largest_size) return false;
  switch (type.kind) {
    case Type::Kind::number:
      return type.lanes <= 16 && (type.lanes == 3 || std::has_single_bit(type.lanes)) &&
             type.size == std::bit_ceil(type.lanes) * size_of(type.scalar);
    case Type::Kind::pointer: return type.size == 8;
    case Type::Kind::opaque: return type.size == 0;
    case Type::Kind::record: break;
  }
  const auto record = records.find(type.name);
  return record != records.end() && record->second->size == type.size;
}

/// Only earlier records are known to a later one, so none contains itself.
RecordsByName checked_records(const Signature& signature) {
  RecordsByName known;
  for (const auto& [type, is_union, fields] : signature.records) {
    require(type.kind == Type::Kind::record && type.size <= largest_size, "the size", type.name);
    std::uint64_t end = 0;
    for (const Field& field : fields) {
      require(is_possible(field.type, known), "the type", field.name);
      require(field.offset >= end && field.offset <= type.size, "the offset", field.name);
      const std::uint64_t room = type.size - field.offset;
      std::uint64_t size = field.type.size;
      require(size != 0 && size <= room, "the size", field.name);
      for (const std::uint64_t extent : field.extents) {
        require(extent != 0 && extent <= room / size, "an extent", field.name);
        size *= extent;
      }
      if (!is_union) end = field.offset + size;
    }
    require(known.emplace(type.name, &type).second && is_possible(type, known), "the record",
            type.name);
  }
  return known;
}

void check_signature(const Signature& signature) {
  require(signature.required_sub_group_size != 0U, "the sub-group size", signature.name);
  const RecordsByName records = checked_records(signature);
  std::uint64_t value_bytes = 0;
  for (const Parameter& parameter : signature.parameters) {
    require(is_possible(parameter.type, records), "the type", parameter.name);
    if (parameter.kind == Parameter::Kind::value) value_bytes += parameter.type.size;
    require(value_bytes <= most_value_bytes, "the size", parameter.name);
  }
  if (const auto& size = signature.required_group_size) {
    require(std::ranges::count(*size, 0U) == 0, "the group size", signature.name);
  }
}

bool is_possible(const module::Slot& slot, const std::vector<Parameter>& parameters) {
  using enum module::Slot::Source;
  const auto is_of = [&](Parameter::Kind kind) {
    return slot.index < parameters.size() && parameters[slot.index].kind == kind;
  };
  switch (slot.source) {
    case argument:
    case argument_size:
    case slice_offset: return slot.index < parameters.size();
    case local_offset: return is_of(Parameter::Kind::local_pointer);
    case image_shape:
    case image_textures: return is_of(Parameter::Kind::image);
    case global_size:
    case global_size_32:
    case global_offset:
    case enqueued_local_size:
    case group_count:
    case first_group: return slot.index < 3;
    case work_dim:
    case report_buffer:
    case program_variables:
    case enqueue_buffer:
    case ticket:
    case group_rows:
    case argument_details:
    case child_table: return true;
  }
  return false;
}

void check_kernel(const module::Kernel& kernel, const module::Module& module) {
  const auto& [name, parameters] = std::tie(kernel.signature.name, kernel.signature.parameters);
  check_signature(kernel.signature);
  require(kernel.group_multiple != 0, "the sub-group size", name);
  require(std::max(kernel.local_size, kernel.dynamic_local_size) <= largest_size,
          "the local memory", name);
  require(!kernel.variants.empty() && kernel.variants.back().conditions.empty(),
          "the list of variants", name);
  for (const module::Variant& variant : kernel.variants) {
    require(variant.unit < module.units.size() && variant.items_per_thread >= 1 &&
                variant.items_per_thread <= (variant.requires_whole_range() ? 1024 : 1),
            "a variant", name);
    for (const auto* slots : {&variant.slots, &variant.row}) {
      for (const module::Slot& slot : *slots) {
        require(is_possible(slot, parameters), "a hidden parameter", name);
      }
    }
  }
}

void check_module(const module::Module& module) {
  require(module.initializer_unit < module.units.size(), "the list of code units", module.target);
  for (const module::CodeUnit& unit : module.units) {
    require(unit.format != module::CodeUnit::Format::driver_binary &&
                (!unit.code.empty() || module.kernels.empty()),
            "the code", module.target);
  }
  for (const module::Checks::Site& site : module.checks.sites) {
    require(std::max(site.file, site.text) < module.strings.size(), "a check", module.target);
  }
  for (const auto& [name, element_size] : module.checks.objects) {
    require(element_size != 0 && element_size <= largest_size, "the element size", name);
  }
  for (const auto& [offset, bytes] : module.initial_bytes) {
    require(!bytes.empty() && offset <= module.variables_size &&
                bytes.size() <= module.variables_size - offset,
            "a variable's first value", module.target);
  }
  for (const module::Kernel& kernel : module.kernels) check_kernel(kernel, module);
  for (const auto& [described, unit] : module.templates) {
    for (const KernelTemplate::Parameter& parameter : described.parameters) {
      require(!parameter.template_parameter ||
                  *parameter.template_parameter < described.template_parameters.size(),
              "a parameter", described.name);
    }
  }
  for (const module::Kernel& child : module.children) {
    check_kernel(child, module);
    const std::vector<Parameter>& parameters = child.signature.parameters;
    require(std::ranges::count(parameters, Parameter::Kind::local_pointer, &Parameter::kind) ==
                    std::ssize(parameters) &&
                parameters.size() <= child.payload_words,
            "the payload", child.signature.name);
  }
}

}  // namespace

void check_consistency(const Contents& contents) {
  std::ranges::for_each(contents.signatures, check_signature);
  for (const Entry& entry : contents.entries) {
    check_module(entry.module);
    require(entry.driver_codes.size() == (entry.driver.empty() ? 0 : entry.module.units.size()),
            "the driver's binary", entry.module.target);
  }
  if (contents.kind != BinaryInfo::Kind::program && contents.units.empty()) {
    throw module::Malformed{"an object or a library has no unit"};
  }
  for (const KeptUnit& unit : contents.units) {
    if (unit.sources.empty()) throw module::Malformed{"a unit has no source"};
  }
}

}  // namespace koine::kbin
