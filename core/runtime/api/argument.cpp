#include <koine/argument.hpp>

#include "runtime/base/internals.hpp"
#include "runtime/command/binding.hpp"
#include "runtime/command/struct_members.hpp"
#include "runtime/memory/host_block.hpp"
#include "support/numbers.hpp"

namespace koine {

ElementType::ElementType(Scalar scalar, Size lanes) {
  const std::uint64_t count = lanes;
  if (scalar > Scalar::f64 || count > 16 || (count != 3 && !std::has_single_bit(count))) {
    detail::fail(Error::Code::invalid_argument, "no type has {} lane(s) of the scalar {}", count,
                 static_cast<int>(scalar));
  }
  type_ = {Type::Kind::number, scalar, static_cast<std::uint8_t>(count),
           static_cast<std::uint32_t>(std::bit_ceil(count) * size_of(scalar))};
}

ElementType::ElementType(const Type& type) {
  switch (type.kind) {
    case Type::Kind::number: *this = {type.scalar, type.lanes}; break;
    case Type::Kind::record: *this = record(type.size); break;
    case Type::Kind::pointer: *this = of<void*>(); break;
    case Type::Kind::opaque: break;
  }
}

ElementType ElementType::record(Size size) {
  if (size == 0 || size > UINT32_MAX) {
    detail::fail(Error::Code::invalid_argument, "a struct has from 1 to 2^32 - 1 bytes, not {}",
                 std::uint64_t{size});
  }
  return ElementType{
      detail::HostType{.kind = Type::Kind::record, .size = static_cast<std::uint32_t>(size)}};
}

ElementType ElementType::record(Size size, const std::vector<Member>& members) {
  ElementType type = record(size);
  std::vector sorted = members;
  std::ranges::sort(sorted, {}, [](const Member& member) { return std::uint64_t{member.offset}; });
  std::vector<detail::HostMember> numbers;
  std::uint64_t end = 0;
  for (const Member& member : sorted) {
    const std::uint64_t offset = member.offset, each = ElementType{member.scalar}.size();
    if (offset < end || offset > size || member.count > (size - offset) / each) {
      detail::fail(Error::Code::invalid_argument,
                   "the member at byte {} overlaps another, or passes the end of its {}", offset,
                   type.name());
    }
    end = offset + member.count * each;
    for (std::uint64_t at = offset; at < end && numbers.size() < detail::HostMembers::most;
         at += each) {
      numbers.push_back(
          {true, member.scalar, static_cast<std::uint32_t>(each), static_cast<std::uint32_t>(at)});
    }
  }
  type.type_.members = detail::lasting_members(std::move(numbers));
  return type;
}

std::string ElementType::name() const { return detail::host_type_name(type_); }

Argument::Argument(const detail::ArgumentView& view) : view_{view} {
  if (view.kind == detail::ArgumentView::Kind::value)
    value_.assign(view.bytes, view.bytes + view.size);
  if (view.slice != nullptr) slice_ = *view.slice;
  if (view.resource != nullptr) {
    resource_ = *view.resource;
  } else if (view.kind == detail::ArgumentView::Kind::address && view.bytes != nullptr) {
    resource_ = detail::HostBlock::around(view.bytes);
  }
}

Argument Argument::from_bytes(std::span<const std::byte> bytes) {
  return Argument{
      detail::ArgumentView{detail::ArgumentView::Kind::value, {}, bytes.data(), bytes.size()}};
}

Argument Argument::typed(Argument argument, const ElementType& type) {
  using Kind = detail::ArgumentView::Kind;
  const detail::ArgumentView view = argument.view();
  if (view.kind == Kind::image || view.kind == Kind::sampler || view.kind == Kind::queue) {
    throw Error{Error::Reason::argument_type, "an image, a sampler or a queue has no element type"};
  }
  const std::uint64_t size = view.kind == Kind::buffer ? detail::size_of(*view.slice) : view.size;
  const bool is_one = view.kind == Kind::value && type.type_.kind != Type::Kind::opaque;
  if (is_one ? size != type.size() : size % type.size() != 0) {
    detail::fail(Error::Reason::argument_type, "{} bytes are not {} {}, which has {}", size,
                 is_one ? "one" : "a whole number of", type.name(), type.size());
  }
  argument.view_.type = type.type_;
  return argument;
}

detail::ArgumentView Argument::view() const {
  detail::ArgumentView view = view_;
  if (view.kind == detail::ArgumentView::Kind::value) {
    view.bytes = value_.data();
    view.size = value_.size();
  }
  view.slice = view.kind == detail::ArgumentView::Kind::buffer ? &slice_ : nullptr;
  view.resource = resource_ ? &resource_ : nullptr;
  return view;
}

}  // namespace koine
