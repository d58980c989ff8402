#include "compiler/lower/entry_arguments.hpp"

#include <cstddef>

#include "compiler/ir/build.hpp"
#include "module/argument_details.hpp"

namespace koine::compiler {
namespace {

using Source = module::Slot::Source;

bool is_image(const ir::Variable& declared) {
  return declared.declared_as && declared.declared_as->kind == Parameter::Kind::image;
}

bool needs_details_in_buffer(const ir::Function& kernel, const Target& target) {
  constexpr std::uint64_t word = sizeof(std::uint64_t);
  // For the range and Koine's own buffers.
  std::uint64_t bytes = 24 * word;
  std::uint64_t details = 0;
  for (const ir::Variable* parameter : kernel.parameters) {
    if (parameter->ambient) continue;
    if (parameter->bounds_of) {
      details += word;
    } else if (is_image(*parameter) || parameter->type->is_pointer()) {
      bytes += word;
      if (target.language.has_buffer_handles) details += word;
    } else {
      bytes = ir::round_up(bytes, parameter->type->alignment()) + parameter->type->size();
    }
    // Its vectors are aligned to their size, so its pixels' address takes as much room as each.
    if (is_image(*parameter)) details += (target.has_textures ? 3 : 2) * sizeof(module::ImageShape);
  }
  return target.parameter_limit && details != 0 && bytes + details > *target.parameter_limit;
}

}  // namespace

EntryArguments::EntryArguments(ir::Program& program, const ir::Function& kernel,
                               const Target& target, EntrySlots& slots)
    : program_{program},
      types_{program.types},
      target_{target},
      slots_{slots},
      has_details_in_buffer_{!slots.is_child() && needs_details_in_buffer(kernel, target)} {}

ir::Expression EntryArguments::argument(const ir::Variable& declared, std::uint32_t position) {
  const ir::Type* type = declared.type;
  if (declared.bounds_of) return bounds(declared);
  if (is_image(declared)) return image(declared, position);
  const bool is_local = type->is_pointer() && type->pointee.space == ir::Space::local;
  if (is_local && target_.static_local_limit) {
    return in_dynamic_block(type, ir::value_of(slots_.parameter({Source::local_offset, position},
                                                                declared.name + "_offset",
                                                                types_.scalar(Scalar::u32))));
  }
  // NVIDIA's OpenCL aligns local memory only for the type pointed to, and kernels cast it.
  const bool is_widened =
      is_local && target_.has_hardware_threads && type->element->alignment() < 16;
  const ir::Type* passed =
      is_widened ? types_.pointer(types_.number(Scalar::u64, 2), type->pointee) : passed_as(type);
  ir::Variable* parameter = slots_.parameter({Source::argument, position}, declared.name, passed);
  parameter->origin = ir::Origin::user;
  ir::Expression value = ir::value_of(parameter);
  if (!type->is_pointer()) return ir::reinterpret(type, std::move(value));

  // Nothing can write what a `constant` pointer sees.
  parameter->is_restrict = declared.is_restrict || type->pointee.space == ir::Space::constant;
  const bool has_offset = !is_local && target_.language.has_buffer_handles &&
                          (!slots_.is_whole() || has_details_in_buffer_);
  if (!has_offset) return ir::convert(type, std::move(value));
  return bytes_after(
      type, std::move(value),
      detail({Source::slice_offset, position}, offsetof(module::ArgumentDetails, offset),
             declared.name + "_offset", types_.scalar(Scalar::u64)));
}

ir::Expression EntryArguments::buffer(Source source, const ir::Variable& ambient) {
  return ir::convert(ambient.type, ir::value_of(slots_.parameter({source}, ambient.name,
                                                                 passed_as(ambient.type))));
}

ir::Expression EntryArguments::in_dynamic_block(const ir::Type* type, ir::Expression offset) {
  return bytes_after(type, ir::decay(types_, ir::place_of(program_.dynamic_local_block())),
                     std::move(offset));
}

ir::Expression EntryArguments::bounds(const ir::Variable& declared) {
  const ir::Type* word = types_.scalar(Scalar::u64);
  ir::Expression size = detail({Source::argument_size, declared.bounds_of->position},
                               offsetof(module::ArgumentDetails, size), declared.name, word);
  return ir::node(ir::Aggregate{}, declared.type, ir::zero(word), std::move(size),
                  ir::constant(types_.scalar(Scalar::u32), declared.bounds_of->object));
}

ir::Expression EntryArguments::image(const ir::Variable& declared, std::uint32_t position) {
  const std::vector<ir::Field>& parts = declared.type->record->fields;
  ir::Expression pixels = argument({.name = declared.name, .type = parts[0].type}, position);
  ir::Expression shape =
      detail({Source::image_shape, position}, offsetof(module::ArgumentDetails, shape),
             declared.name + "_shape", parts[1].type);
  ir::Expression textures =
      target_.has_textures && !has_details_in_buffer_
          ? ir::value_of(slots_.parameter({Source::image_textures, position},
                                          declared.name + "_textures", parts[2].type))
          : ir::zero(parts[2].type);
  return ir::node(ir::Aggregate{}, declared.type, std::move(pixels), std::move(shape),
                  std::move(textures));
}

/// The slot's parameter, or what lies at `offset` in its argument's details.
ir::Expression EntryArguments::detail(module::Slot slot, std::size_t offset,
                                      const std::string& name, const ir::Type* type) {
  if (!has_details_in_buffer_) return ir::value_of(slots_.parameter(slot, name, type));
  const ir::Type* pointer = types_.pointer(type, {ir::Space::global, true});
  ir::Variable* all = slots_.parameter({Source::argument_details}, "details",
                                       types_.pointer(types_.void_type(), pointer->pointee));
  ir::Expression bytes =
      ir::node(ir::Integer{slot.index * sizeof(module::ArgumentDetails) + offset},
               types_.scalar(Scalar::u32));
  return ir::load(ir::dereference(bytes_after(pointer, ir::value_of(all), std::move(bytes))));
}

/// OpenCL 1.2 has no parameters that are, or point to, stored pointers.
const ir::Type* EntryArguments::passed_as(const ir::Type* type) {
  if (!target_.language.has_buffer_handles) return type;
  if (type->is_pointer()) {
    return type->element->holds_pointers() ? types_.pointer(types_.void_type(), type->pointee)
                                           : type;
  }
  if (!type->holds_pointers()) return type;
  return program_.box_for(types_.array(types_.scalar(Scalar::u8), type->size()));
}

ir::Expression EntryArguments::bytes_after(const ir::Type* type, ir::Expression pointer,
                                           ir::Expression bytes) {
  pointer =
      ir::convert(types_.pointer(types_.scalar(Scalar::u8), type->pointee), std::move(pointer));
  return ir::convert(
      type, ir::arithmetic(types_, ir::BinaryOp::add, std::move(pointer), std::move(bytes)));
}

}  // namespace koine::compiler
