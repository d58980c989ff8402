#pragma once

// Requests to `koine-compiler`. Whatever becomes of it, a failure is a `koine::Error`.

#include <future>
#include <memory>
#include <span>

#include "module/module.hpp"
#include "module/request.hpp"
#include "runtime/program/batches.hpp"

namespace koine::detail {

/// Without the cache.
module::Module compile(const module::Request& request);

/// What it takes, beside a module, to build that module's units.
struct Recipe {
  std::string name;  ///< Of the source, for messages.
  std::string key;   ///< Of the module in the cache.
  module::Options options;
};

struct Built {
  module::Module module;
  Recipe recipe;
  bool was_cached = false;
};

/// Where the cache has the request's module. Throws if there is no compiler.
std::string cache_key_of(const module::Request& request);

/// From the cache, or else compiled and stored there.
Built build(const module::Request& request);

/// What a driver loads for each batch, or why there is nothing. They are built side by side, and
/// all have ended when this returns.
std::vector<std::future<module::CodeUnit>> assemble(const Recipe& recipe,
                                                    const module::Module& module,
                                                    std::span<const Batch> batches);

/// The module with every unit built.
module::Module assemble_all(const Recipe& recipe, const module::Module& module);

/// `build`, of a request to `prepare`, and then `assemble_all`.
module::Module build_whole(const module::Request& request);

/// The library of NVRTC or hiprtc that builds its units; empty if none does.
std::string vendor_compiler_of(const module::Module& module);

}  // namespace koine::detail
