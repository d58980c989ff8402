#pragma once

#include <functional>
#include <string>
#include <vector>

#include "module/module.hpp"
#include "support/os/shared_library.hpp"

namespace koine::rtc {

/// NVRTC or hiprtc, whose interfaces differ only in their prefix. Failures throw
/// `compiler::Refusal`.
class RuntimeCompiler {
 public:
  struct Vendor {
    std::string name;
    std::string prefix;
    const char* override_variable;
    std::vector<std::string> locations;
    std::string how_to_install;
    /// As in `backend::Traits`.
    std::vector<std::string> suited;
    /// Refuses an installation that cannot compile for the target, so that the next is tried.
    std::function<void(const RuntimeCompiler&)> check_knows_target;
  };

  /// The version as `100 * major + minor`.
  using Version = int;

  explicit RuntimeCompiler(Vendor vendor);

  Version version() const;
  const std::string& path() const { return library_.path(); }

  /// The function `prefix + name`.
  template <class Function>
  Function& function(const std::string& name) const {
    Function* found = library_.find<Function>((vendor_.prefix + name).c_str());
    if (found == nullptr) refuse("lacks " + vendor_.prefix + name + ", so it is too old");
    return *found;
  }

  module::Dependency as_dependency() const;

  /// Gives what the function `prefix + "Get" + product` does. `target` is for messages.
  std::string compile(const std::string& text, const std::string& target,
                      const std::vector<std::string>& options, const std::string& product) const;

  /// Blames this installation of the compiler: `problem` continues a sentence about it.
  [[noreturn]] void refuse(const std::string& problem) const;

 private:
  struct Program;

  std::string fetch(Program* program, const std::string& product) const;

  Vendor vendor_;
  os::SharedLibrary library_;
};

}  // namespace koine::rtc
