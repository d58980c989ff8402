#include "runtime/base/inheritance.hpp"

#include <new>

#include "runtime/base/internals.hpp"

namespace koine::detail {

void refuse_inherited() {
  throw Error{Code::no_device,
              "this process is a child of fork(), and cannot use a device that its parent had "
              "found, nor its parent's queues, memory, programs or events. Fork before asking for "
              "any device, or start a new program (in Python, use the start method 'spawn')."};
}

void abandon(std::shared_ptr<const void> object) noexcept {
  alignas(decltype(object)) std::byte never_destroyed[sizeof object];
  new (never_destroyed) std::shared_ptr<const void>{std::move(object)};
}

}  // namespace koine::detail
