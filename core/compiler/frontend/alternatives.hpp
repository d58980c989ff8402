#pragma once

#include <clang/Basic/SourceLocation.h>

#include <vector>

namespace clang {
class Preprocessor;
}

namespace koine::compiler {

/// The parts of a source that another target might not be given: each `#if` that has more than one
/// branch, or that asks about the target.
class Alternatives {
 public:
  void attach(clang::Preprocessor& preprocessor);
  /// It is in one, or comes from a macro that is defined or used in one.
  bool include(clang::SourceLocation where) const;

 private:
  const clang::SourceManager* sources_ = nullptr;
  std::vector<clang::SourceRange> ranges_;
};

}  // namespace koine::compiler
