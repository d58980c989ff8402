#include "algorithms/inputs.hpp"

#include <algorithm>
#include <koine/error.hpp>

#include "algorithms/identifiers.hpp"
#include "support/formatted.hpp"
#include "support/text.hpp"

namespace koine::detail {
namespace {

using Role = InputSlot::Role;

[[noreturn]] void refuse_input(const Input& input, const std::string& why) {
  throw Error{Error::Code::invalid_argument, formatted("the input '{}' {}", input.name, why)};
}

void check_name(const Input& input, const std::vector<InputSlot>& earlier) {
  const std::string& name = input.name;
  if (!Identifiers{name}.in_code.contains(name)) refuse_input(input, "needs an identifier as name");
  if (name == "x" || name == "i" || name == "a" || name == "b" ||
      lower_case(name).starts_with("koine_")) {
    refuse_input(input, "needs another name: x, i, a, b and koine_* are taken");
  }
  if (std::ranges::count(earlier, name, &InputSlot::name) != 0)
    refuse_input(input, "is given twice");
}

/// Empty unless the argument is a buffer.
Buffer<std::byte> buffer_in(const Argument& argument) {
  const Slice* slice = argument.view().slice;
  return slice != nullptr ? Buffer<std::byte>{*slice} : Buffer<std::byte>{};
}

}  // namespace

Inputs::Inputs(const Elements& main, const std::string& type_name, const std::vector<Input>& others)
    : slots_{{Role::element, "x", NamedType{main.type, type_name}}},
      arguments_{Argument{main.bytes}},
      count_{main.count()} {
  for (const Input& input : others) add(input);
}

void Inputs::add(const Input& input) {
  using Kind = ArgumentView::Kind;
  check_name(input, slots_);
  const ArgumentView view = input.value.view();
  const bool is_memory = view.kind == Kind::buffer || view.kind == Kind::address;
  if (!is_memory && (input.is_array || view.kind != Kind::value)) {
    refuse_input(input, input.is_array ? "is an array, so it must be a buffer"
                                       : "must be a number, a vector, a struct or a buffer");
  }
  const Role role = !is_memory ? Role::value : input.is_array ? Role::array : Role::element;
  NamedType type{view.type, input.type};
  if (role == Role::value) type.size = static_cast<std::uint32_t>(view.size);
  if (role == Role::element) {
    const std::uint64_t size =
        view.kind == Kind::buffer ? buffer_in(input.value).size() : view.size;
    if (size / type.size != count_) {
      refuse_input(input, formatted("has {} elements, but the main input has {}; Input::array "
                                    "gives one of any length, to be indexed",
                                    size / type.size, count_));
    }
  }
  const auto place = std::ranges::upper_bound(slots_, role, {}, &InputSlot::role);
  // A kernel's memory holds `uchar` for `bool`.
  const bool drops_type = is_memory && type.is_number();
  arguments_.insert(arguments_.begin() + (place - slots_.begin()),
                    drops_type ? Argument::typed(input.value, {}) : input.value);
  slots_.insert(place, {role, input.name, std::move(type)});
}

Inputs Inputs::over(const Buffer<std::byte>& elements, const NamedType& type) const {
  Inputs other = *this;
  other.slots_ = slots_over(slots_, type);
  const auto dropped = static_cast<std::ptrdiff_t>(slots_.size() - other.slots_.size());
  other.arguments_.erase(other.arguments_.begin(), other.arguments_.begin() + dropped);
  other.arguments_.front() = elements;
  other.count_ = elements.size() / type.size;
  return other;
}

void Inputs::check_apart_from(const Elements& output, bool allows_same,
                              std::string_view what) const {
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    const Buffer<std::byte> buffer = buffer_in(arguments_[i]);
    const bool may_be_same = allows_same && slots_[i].role == Role::element;
    if (!overlap(buffer, output.bytes) || (may_be_same && buffer == output.bytes)) continue;
    throw Error{Error::Code::invalid_argument,
                formatted("{}'s input{} and output must {}not overlap", what,
                          i == 0 ? "" : " '" + slots_[i].name + "'",
                          may_be_same ? "be the same buffer or " : "")};
  }
}

void Inputs::copy_those_in(const Queue& queue, const Buffer<std::byte>& output) {
  for (Argument& argument : arguments_) {
    if (overlap(buffer_in(argument), output)) argument = copy_of(queue, buffer_in(argument));
  }
}

std::vector<InputSlot> slots_over(const std::vector<InputSlot>& slots, const NamedType& type) {
  std::vector<InputSlot> others{{Role::element, "x", type}};
  others.insert(others.end(), std::ranges::upper_bound(slots, Role::element, {}, &InputSlot::role),
                slots.end());
  return others;
}

bool overlap(const Buffer<std::byte>& a, const Buffer<std::byte>& b) {
  const Slice& first = slice_of(a);
  const Slice& second = slice_of(b);
  return first.allocation == second.allocation &&
         std::max(first.offset, second.offset) <
             std::min(first.offset + a.size(), second.offset + b.size());
}

Buffer<std::byte> copy_of(const Queue& queue, const Buffer<std::byte>& buffer) {
  Buffer<std::byte> copy{queue, buffer.size()};
  queue.copy(buffer, copy);
  return copy;
}

}  // namespace koine::detail
