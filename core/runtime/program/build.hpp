#pragma once

#include "module/module.hpp"
#include "module/request.hpp"

namespace koine::detail {

/// Runs `koine-compiler`. Whatever becomes of it, the failure is a `koine::Error`.
module::Module compile(const module::Request& request);

struct Built {
  module::Module module;
  bool was_cached = false;
};

/// From the cache, or else compiled and stored there.
Built build(const module::Request& request);

}  // namespace koine::detail
