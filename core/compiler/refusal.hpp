#pragma once

#include <stdexcept>
#include <string>

#include "module/request.hpp"

namespace koine::compiler {

/// Ends a build; the runtime receives it as a `module::Failure`.
class Refusal : public std::runtime_error {
 public:
  using Cause = module::Failure::Cause;

  Refusal(Cause cause, const std::string& message) : std::runtime_error{message}, cause_{cause} {}

  Cause cause() const { return cause_; }

 private:
  Cause cause_;
};

}  // namespace koine::compiler
