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
    // Each use of a parameter copies its argument, which may itself expand to any length.
    for (const clang::Token& token : macro.tokens()) {
      const int parameter = macro.getParameterNum(token.getIdentifierInfo());
      if (arguments == nullptr || parameter < 0) continue;
      macro_tokens_ += clang::MacroArgs::getArgLength(
          arguments->getUnexpArgument(static_cast<unsigned>(parameter)));
    }
    check(macro_tokens_, limits::macro_tokens, name.getLocation(), "tokens in macro expansions");
  }

 private:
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

void guard_expansion(clang::Preprocessor& preprocessor, const std::string& diagnostics) {
  auto guard = std::make_unique<ExpansionGuard>(preprocessor, diagnostics);
  preprocessor.setTokenWatcher(
      [watcher = guard.get()](const clang::Token& token) { watcher->count_token(token); });
  preprocessor.addPPCallbacks(std::move(guard));
}

}  // namespace koine::compiler
