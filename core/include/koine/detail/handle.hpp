#pragma once

// Nothing in `koine::detail` is for use by programs.

#include <koine/detail/export.h>

#include <memory>
#include <utility>

namespace koine::detail {

/// The library's way into its own handles.
struct Internals;

/// A shared reference that is never null: moving it copies it.
template <class State>
class Handle {
 public:
  explicit Handle(std::shared_ptr<State> state) : state_{std::move(state)} {}
  Handle(const Handle&) = default;
  Handle& operator=(const Handle&) = default;

  State& operator*() const { return *state_; }
  State* operator->() const { return state_.get(); }
  const std::shared_ptr<State>& shared() const { return state_; }
  bool operator==(const Handle&) const = default;

 private:
  std::shared_ptr<State> state_;
};

}  // namespace koine::detail
