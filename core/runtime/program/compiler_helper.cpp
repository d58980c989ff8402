#include "runtime/program/compiler_helper.hpp"

#include <map>
#include <vector>

#include "runtime/base/internals.hpp"
#include "support/environment.hpp"
#include "support/os/conventions.hpp"
#include "support/os/files.hpp"
#include "support/os/fork.hpp"
#include "support/os/paths.hpp"
#include "support/text.hpp"

namespace koine::detail {
namespace {

using SharedHelper = std::shared_ptr<os::Helper>;

/// It is never destroyed, so that a build may come after `main`. Hold `os::table_mutex`.
SharedHelper& kept_helper(const std::string& backend) {
  static auto& helpers = *new std::map<std::string, SharedHelper>;
  return helpers[backend];
}

SharedHelper find_helper(const std::string& backend) {
  const std::lock_guard lock{os::table_mutex()};
  return kept_helper(backend);
}

/// The one that it replaces ends when its last request has been answered.
void keep_helper(const std::string& backend, SharedHelper helper) {
  const std::lock_guard lock{os::table_mutex()};
  kept_helper(backend).swap(helper);
}

SharedHelper start_helper(const std::string& compiler, const std::string& backend,
                          bool needs_vendor) {
  std::vector<std::string> command{compiler};
  if (needs_vendor) command.push_back(backend);
  return std::make_shared<os::Helper>(command);
}

}  // namespace

std::string find_compiler() {
  if (auto chosen = environment("KOINE_COMPILER")) return *chosen;
  const auto folder = os::path_of(os::own_binary_path()).parent_path();
  const std::string file = formatted("koine-compiler{}", os::conventions.program_suffix);
  std::vector<std::string> tried;
  // As installed, as built, and as copied into a program's own folder.
  for (const char* place : {"koine", "../bin", "."}) {
    std::string path = os::text_of((folder / place / file).lexically_normal());
    if (!os::file_identity(path).empty()) return path;
    tried.push_back(std::move(path));
  }
  fail(Code::no_compiler,
       "koine-compiler, which builds kernels, was not found (KOINE_COMPILER names its file):\n  {}",
       joined(tried, "\n  "));
}

os::ProcessResult ask_compiler(const std::string& compiler, const std::string& backend,
                               std::string_view request, bool needs_vendor) {
  // A worker limits itself. This is for one that has been stopped, or hangs in a vendor's code.
  constexpr std::chrono::minutes patience{15};
  SharedHelper helper = find_helper(backend);
  if (helper && !helper->is_outdated()) {
    if (auto result = helper->ask(request, patience)) return std::move(*result);
  }
  // If loading the vendor's compiler ends the helper, it is left to the workers that need it.
  for (const bool loads_vendor : {needs_vendor, false}) {
    helper = start_helper(compiler, backend, loads_vendor);
    keep_helper(backend, helper);
    if (auto result = helper->ask(request, patience)) return std::move(*result);
  }
  return helper->last_words();
}

EarlyCompilerStart::EarlyCompilerStart(std::string backend) : backend_{std::move(backend)} {
  ignoring_failure([&] { helper_ = start_helper(find_compiler(), backend_, true); });
}

void EarlyCompilerStart::keep() {
  constexpr std::chrono::milliseconds patience{250};
  if (!helper_) return;
  helper_->await_detachment(patience);
  keep_helper(backend_, helper_);
}

}  // namespace koine::detail
