#pragma once

// The front end as the rest of the compiler sees it: no Clang type appears here.

#include <memory>
#include <string>
#include <vector>

#include "compiler/ir/program.hpp"
#include "compiler/options.hpp"
#include "compiler/target.hpp"
#include "module/request.hpp"

namespace koine::compiler {

class TranslationUnit;

/// A request's units, parsed. Failures throw `Refusal` with Clang's diagnostics.
class Frontend {
 public:
  Frontend(const module::Request& request, const Target& target);
  ~Frontend();

  /// Adds the kernels to `program`, with all that they reach. It must not outlive this.
  void import_kernels(ir::Program& program) const;

  std::vector<module::Template> templates() const;

  /// All so far. Throws if `-Werror` has made an error of one.
  std::string warnings() const;
  const std::vector<module::Dependency>& dependencies() const { return dependencies_; }

 private:
  void parse(const module::Unit& unit, const module::Request& request, const Target& target);

  std::vector<std::unique_ptr<TranslationUnit>> units_;
  std::vector<module::Dependency> dependencies_;
  bool is_for_late_instance_;
};

struct LibraryFunction {
  ir::Function* function = nullptr;
  std::vector<std::string> annotations;  ///< Those of core/builtins/library.h.
  bool is_defined = false;
};

/// Adds what a file of the built-in library defines. Every call in it becomes an `ir::Builtin`.
std::vector<LibraryFunction> parse_library(const std::string& path,
                                           const std::vector<std::string>& include_folders,
                                           ir::Program& program);

struct BuiltinDeclaration {
  std::string name;
  std::vector<std::string> parameter_types;  ///< In OpenCL C.
};

/// Every function that Clang's `opencl-c.h`, in that folder, declares for the dialect.
std::vector<BuiltinDeclaration> declared_builtins(Standard standard,
                                                  const std::string& header_folder);

}  // namespace koine::compiler
