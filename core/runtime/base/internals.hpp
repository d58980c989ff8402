#pragma once

#include <koine/error.hpp>
#include <utility>

#include "support/formatted.hpp"

namespace koine::detail {

using Code = Error::Code;
using Reason = Error::Reason;

struct Internals {
  template <class Public, class State>
  static Public wrap(State&& state) {
    return Public{std::forward<State>(state)};
  }

  template <class Public>
  static const auto& handle(const Public& object) {
    return object.state_;
  }
};

template <class Public>
auto& state_of(const Public& object) {
  return *Internals::handle(object);
}

/// `cause` is a `Code` or a `Reason`.
template <class... Arguments>
[[noreturn]] void fail(auto cause, fmt::format_string<const Arguments&...> pattern,
                       const Arguments&... arguments) {
  throw Error{cause, formatted_from(pattern, fmt::make_format_args(arguments...))};
}

/// For clean-up that has nobody to report to. A device's trouble shows again at its next use.
template <class Action>
void ignoring_failure(const Action& action) noexcept {
  try {
    action();
  } catch (...) {
    return;
  }
}

}  // namespace koine::detail
