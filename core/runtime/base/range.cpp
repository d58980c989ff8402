#include <algorithm>
#include <koine/range.hpp>

#include "runtime/base/internals.hpp"

namespace koine {
namespace {

void copy_per_dimension(const char* what, std::span<const std::uint64_t> values,
                        std::uint32_t dimensions, Range::Sizes& target) {
  if (values.size() != dimensions) {
    detail::fail(Error::Reason::dimensions,
                 "the {} has {} dimension(s), but the global size has {}", what, values.size(),
                 dimensions);
  }
  std::ranges::copy(values, target.begin());
}

}  // namespace

void Size::refuse(std::int64_t value) {
  detail::fail(Error::Reason::negative_size, "a size or offset cannot be negative, but one is {}",
               value);
}

Range::Range(std::span<const std::uint64_t> global)
    : dimensions_{static_cast<std::uint32_t>(global.size())}, global_{1, 1, 1} {
  if (global.empty() || global.size() > global_.size()) {
    detail::fail(Error::Reason::dimensions, "a range has 1 to 3 dimensions, not {}", global.size());
  }
  std::ranges::copy(global, global_.begin());
}

Range Range::local(std::span<const std::uint64_t> sizes) const {
  if (std::ranges::count(sizes, 0) > 0) {
    throw Error{Error::Reason::empty_group,
                "a local size cannot be 0; leave it out to have one chosen"};
  }
  Range range = *this;
  range.local_ = {1, 1, 1};
  copy_per_dimension("local size", sizes, dimensions_, range.local_);
  return range;
}

Range Range::offset(std::span<const std::uint64_t> ids) const {
  Range range = *this;
  copy_per_dimension("offset", ids, dimensions_, range.offset_);
  return range;
}

}  // namespace koine
