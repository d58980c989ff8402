#include <koine/argument.hpp>

#include "runtime/memory/host_block.hpp"

namespace koine {

Argument::Argument(const detail::ArgumentView& view) : view_{view} {
  if (view.kind == detail::ArgumentView::Kind::value) value_.assign(view.bytes, view.bytes + view.size);
  if (view.slice != nullptr) slice_ = *view.slice;
  if (view.resource != nullptr) {
    resource_ = *view.resource;
  } else if (view.kind == detail::ArgumentView::Kind::address && view.bytes != nullptr) {
    resource_ = detail::HostBlock::around(view.bytes);
  }
}

Argument Argument::from_bytes(std::span<const std::byte> bytes) {
  return Argument{detail::ArgumentView{detail::ArgumentView::Kind::value, {}, bytes.data(), bytes.size()}};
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
