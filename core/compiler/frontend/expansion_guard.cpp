#include "compiler/frontend/expansion_guard.hpp"

#include <clang/Lex/MacroArgs.h>
#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Preprocessor.h>

#include "compiler/limits.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {
namespace {

class ExpansionGuard : public clang::PPCallbacks {
 public:
  ExpansionGuard(clang::Preprocessor& preprocessor, const std::string& diagnostics)
      : preprocessor_{preprocessor}, diagnostics_{diagnostics} {}

  void count_token(const clang::Token& token) {
    check(++tokens_, limits::tokens, token.getLocation(), "tokens once macros are expanded");
  }

  void FileChanged(clang::SourceLocation where, FileChangeReason reason,
                   clang::SrcMgr::CharacteristicKind kind, clang::FileID /*previous*/) override {
    if (reason != EnterFile || kind != clang::SrcMgr::C_User) return;
    const clang::SourceManager& sources = preprocessor_.getSourceManager();
    const clang::FileID file = sources.getFileID(where);
    bytes_ += sources.getFileIDSize(file);
    check(bytes_, limits::source_bytes, sources.getIncludeLoc(file), "bytes with its includes");
    check(++includes_, limits::includes, sources.getIncludeLoc(file), "includes");
  }

  void MacroExpands(const clang::Token& name, const clang::MacroDefinition& definition,
                    clang::SourceRange /*range*/, const clang::MacroArgs* arguments) override {
    const clang::MacroInfo& macro = *definition.getMacroInfo();
    macro_tokens_ += 1 + macro.getNumTokens();
    const llvm::ArrayRef<clang::Token> body = macro.tokens();
    for (std::size_t i = 0; arguments != nullptr && i < body.size(); ++i) {
      const int parameter = macro.getParameterNum(body[i].getIdentifierInfo());
      const bool is_literal =
          (i > 0 && body[i - 1].isOneOf(clang::tok::hash, clang::tok::hashhash)) ||
          (i + 1 < body.size() && body[i + 1].is(clang::tok::hashhash));
      if (parameter >= 0)
        macro_tokens_ += length_of(*arguments, static_cast<unsigned>(parameter), is_literal);
    }
    check(macro_tokens_, limits::macro_tokens, name.getLocation(), "tokens in macro expansions");
  }

 private:
  /// Clang is about to expand the argument anyway, and keeps the result. Doing it first tells how
  /// long the macro's expansion will be before any memory is taken for that.
  std::size_t length_of(const clang::MacroArgs& arguments, unsigned position, bool is_literal) {
    const clang::Token* written = arguments.getUnexpArgument(position);
    if (is_literal || !arguments.ArgNeedsPreexpansion(written, preprocessor_))
      return clang::MacroArgs::getArgLength(written);
    return const_cast<clang::MacroArgs&>(arguments)
        .getPreExpArgument(position, preprocessor_)
        .size();
  }

  void check(std::uint64_t count, std::uint64_t limit, clang::SourceLocation where,
             std::string_view what) {
    if (count <= limit) return;
    const std::string message =
        formatted("the source has more than {} {}, which is Koine's limit", limit, what);
    clang::DiagnosticsEngine& engine = preprocessor_.getDiagnostics();
    engine.Report(preprocessor_.getSourceManager().getExpansionLoc(where),
                  engine.getCustomDiagID(clang::DiagnosticsEngine::Fatal, "%0"))
        << message;
    limits::abandon({Refusal::Cause::source, diagnostics_});
  }

  clang::Preprocessor& preprocessor_;
  const std::string& diagnostics_;
  std::uint64_t tokens_ = 0;
  std::uint64_t macro_tokens_ = 0;
  std::uint64_t bytes_ = 0;
  std::uint64_t includes_ = 0;
};

}  // namespace

void guard_expansion(clang::Preprocessor& preprocessor, const std::string& diagnostics,
                     std::function<void(const clang::Token&)> watch) {
  auto guard = std::make_unique<ExpansionGuard>(preprocessor, diagnostics);
  preprocessor.setTokenWatcher(
      [counter = guard.get(), watch = std::move(watch)](const clang::Token& token) {
        counter->count_token(token);
        watch(token);
      });
  preprocessor.addPPCallbacks(std::move(guard));
}

}  // namespace koine::compiler
