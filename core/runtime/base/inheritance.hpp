#pragma once

// What a child of `fork` may do with its parent's objects: drop them.

#include <memory>

#include "support/os/fork.hpp"

namespace koine::detail {

[[noreturn]] void refuse_inherited();

inline void check_not_inherited(const os::Birthplace& birthplace) {
  if (birthplace.is_inherited()) refuse_inherited();
}

/// Never destroys the object, which might wait for one of the parent's threads.
void abandon(std::shared_ptr<const void> object) noexcept;

}  // namespace koine::detail
