#pragma once

// The front end as the rest of the compiler sees it: no Clang type appears here.

#include <string>
#include <vector>

#include "compiler/ir/program.hpp"
#include "compiler/options.hpp"
#include "module/request.hpp"

namespace koine::compiler {

struct ParseResult {
  std::string warnings;
  std::vector<module::Dependency> dependencies;
};

/// Adds the kernels of the request's sources to `program`, with all that they reach.
/// Throws `Refusal` with Clang's diagnostics.
ParseResult parse_kernels(const module::Request& request, const Options& options,
                          ir::Program& program);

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
