#pragma once

#include <clang/Basic/SourceLocation.h>

#include <memory>
#include <string>
#include <vector>

#include "module/request.hpp"

namespace clang {
class ASTContext;
class Sema;
}  // namespace clang

namespace koine::compiler {

/// One run of Clang over some sources, and the tree it leaves.
class TranslationUnit {
 public:
  struct Input {
    const module::Unit& unit;
    std::vector<std::string> arguments;  ///< Those of `clang -cc1`.
    std::string amd_processor;           ///< Empty unless the target is one of AMD's.
    bool is_cpp = false;
    std::vector<std::string> instances;  ///< Of kernel templates.
  };

  /// Parses at once; errors are counted, not thrown.
  explicit TranslationUnit(const Input& input);
  TranslationUnit(const TranslationUnit&) = delete;
  TranslationUnit& operator=(const TranslationUnit&) = delete;
  ~TranslationUnit();

  clang::ASTContext& context();
  clang::Sema& sema();
  unsigned error_count() const;
  /// Every diagnostic so far, as Clang prints them.
  const std::string& diagnostics() const;
  const std::vector<module::Dependency>& dependencies() const;

  const std::vector<std::string>& instances() const { return instances_; }

  /// See `ir::SourceMap`.
  bool has_alternative(clang::SourceLocation where) const;

  /// Adds an error of Koine's own, and gives `diagnostics()`.
  const std::string& report(clang::SourceLocation where, const std::string& message);
  /// Adds to the last error.
  void note(clang::SourceLocation where, const std::string& message);
  void warn(clang::SourceLocation where, const std::string& message);

 private:
  struct State;
  std::unique_ptr<State> state_;
  std::vector<std::string> instances_;
};

}  // namespace koine::compiler
