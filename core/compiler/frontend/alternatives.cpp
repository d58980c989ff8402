#include "compiler/frontend/alternatives.hpp"

#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/DenseSet.h>

#include <array>

namespace koine::compiler {
namespace {

class ConditionWatcher : public clang::PPCallbacks {
 public:
  ConditionWatcher(const clang::SourceManager& sources, std::vector<clang::SourceRange>& ranges)
      : sources_{sources}, ranges_{ranges} {}

  void Else(clang::SourceLocation /*where*/, clang::SourceLocation opening) override {
    with_branches_.insert(opening);
  }
  void Elif(clang::SourceLocation /*where*/, clang::SourceRange /*condition*/,
            ConditionValueKind /*value*/, clang::SourceLocation opening) override {
    with_branches_.insert(opening);
  }
  void Endif(clang::SourceLocation where, clang::SourceLocation opening) override {
    if (with_branches_.contains(opening) || asks_about_target(opening))
      ranges_.emplace_back(opening, where);
  }

 private:
  bool asks_about_target(clang::SourceLocation opening) const {
    constexpr std::array signs{"__KOINE_", "__has_builtin", "__NV_",  "cl_nv_",
                               "__AMDGCN", "__gfx",         "cl_amd_"};
    const auto [file, offset] = sources_.getDecomposedLoc(opening);
    const llvm::StringRef line = sources_.getBufferData(file).substr(offset).split('\n').first;
    return llvm::any_of(signs, [&](const char* sign) { return line.contains(sign); });
  }

  const clang::SourceManager& sources_;
  std::vector<clang::SourceRange>& ranges_;
  llvm::DenseSet<clang::SourceLocation> with_branches_;
};

}  // namespace

void Alternatives::attach(clang::Preprocessor& preprocessor) {
  sources_ = &preprocessor.getSourceManager();
  preprocessor.addPPCallbacks(std::make_unique<ConditionWatcher>(*sources_, ranges_));
}

bool Alternatives::include(clang::SourceLocation where) const {
  const clang::SourceLocation written = sources_->getSpellingLoc(where);
  const bool is_within =
      !sources_->isWrittenInScratchSpace(written) &&
      llvm::any_of(ranges_, [&](const clang::SourceRange& range) {
        return sources_->isPointWithin(written, range.getBegin(), range.getEnd());
      });
  return is_within ||
         (where.isMacroID() && include(sources_->getImmediateExpansionRange(where).getBegin()));
}

}  // namespace koine::compiler
