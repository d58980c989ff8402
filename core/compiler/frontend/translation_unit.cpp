#include "compiler/frontend/translation_unit.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Support/Path.h>

#include "compiler/frontend/advising_printer.hpp"
#include "compiler/frontend/builtin_keeper.hpp"
#include "compiler/frontend/expansion_guard.hpp"
#include "compiler/frontend/recording_files.hpp"
#include "compiler/line_directive.hpp"
#include "compiler/refusal.hpp"

namespace koine::compiler {
namespace {

class ParseOnly : public clang::ASTFrontendAction {
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& /*clang*/,
                                                        llvm::StringRef /*file*/) override {
    return std::make_unique<clang::ASTConsumer>();
  }
};

/// A text that carries its own name, wherever it is placed.
std::string under_its_name(const module::Text& text) {
  llvm::StringRef bytes = text.bytes;
  bytes.consume_front("\xEF\xBB\xBF");
  return line_directive(1, text.name) + bytes.str();
}

std::string joined(const std::vector<module::Text>& sources) {
  std::string all = sources.front().bytes;
  // Two line ends, in case a text ends in a backslash.
  for (const module::Text& source : llvm::drop_begin(sources))
    all += "\n\n" + under_its_name(source);
  return all;
}

std::string folder_of(const module::Text& source) {
  const llvm::StringRef folder = llvm::sys::path::parent_path(source.name);
  return folder.empty() ? "." : folder.str();
}

}  // namespace

struct TranslationUnit::State {
  std::string diagnostics;
  llvm::raw_string_ostream stream{diagnostics};
  llvm::IntrusiveRefCntPtr<RecordingFiles> files = llvm::makeIntrusiveRefCnt<RecordingFiles>();
  clang::CompilerInstance clang;
  ParseOnly action;
  BuiltinKeeper builtins;

  void configure(const std::vector<std::string>& arguments) {
    std::vector<const char*> words;
    words.reserve(arguments.size());
    for (const std::string& argument : arguments) words.push_back(argument.c_str());
    clang::DiagnosticsEngine quiet{new clang::DiagnosticIDs, new clang::DiagnosticOptions,
                                   new clang::IgnoringDiagConsumer};
    if (!clang::CompilerInvocation::CreateFromArgs(clang.getInvocation(), words, quiet)) {
      throw Refusal{Refusal::Cause::options, "Clang does not accept the build options"};
    }
    clang.createDiagnostics(new AdvisingPrinter{stream, &clang.getDiagnosticOpts()});
    clang.createFileManager(with_clang_headers(files));
  }

  void add_text(const std::string& path, const std::string& bytes) {
    clang.getPreprocessorOpts().addRemappedFile(
        path, llvm::MemoryBuffer::getMemBufferCopy(bytes, path).release());
  }

  /// In-memory headers stand beside the first source, where Clang looks before anywhere else.
  void add_headers(const std::vector<module::Text>& sources,
                   const std::vector<module::Text>& headers) {
    clang::HeaderSearchOptions& search = clang.getHeaderSearchOpts();
    const std::string folder = folder_of(sources.front());
    for (const module::Text& header : headers) {
      const bool is_absolute = llvm::sys::path::is_absolute(header.name);
      add_text(is_absolute ? header.name : folder + "/" + header.name, under_its_name(header));
    }
    if (!headers.empty()) {
      search.UserEntries.insert(search.UserEntries.begin(),
                                {folder, clang::frontend::Angled, false, true});
    }
    for (const module::Text& source : llvm::drop_begin(sources)) {
      search.AddPath(folder_of(source), clang::frontend::Quoted, false, true);
    }
  }

  void parse(const std::string& path) {
    const clang::FrontendInputFile input{path, clang::InputKind{clang::Language::OpenCL}};
    if (!clang.createTarget() || !action.BeginSourceFile(clang, input)) {
      throw Refusal{Refusal::Cause::source, diagnostics};
    }
    // OpenCL C reserves `long long`. Kernels that use it, mostly as `1ULL`, mean 64 bits.
    clang.getTarget().LongLongWidth = clang.getTarget().LongLongAlign = 64;
    guard_expansion(clang.getPreprocessor(), diagnostics,
                    [this](const clang::Token& token) { builtins.watch(token, clang.getSema()); });
    llvm::consumeError(action.Execute());
  }
};

TranslationUnit::TranslationUnit(const std::vector<module::Text>& sources,
                                 const std::vector<module::Text>& headers,
                                 const std::vector<std::string>& arguments)
    : state_{std::make_unique<State>()} {
  const std::string& name = sources.front().name;
  const std::string path = name.empty() || name == "-" ? "<source>" : name;
  state_->configure(arguments);
  state_->add_text(path, joined(sources));
  state_->add_headers(sources, headers);
  state_->parse(path);
}

TranslationUnit::~TranslationUnit() { state_->action.EndSourceFile(); }

clang::ASTContext& TranslationUnit::context() { return state_->clang.getASTContext(); }

unsigned TranslationUnit::error_count() const {
  return state_->clang.getDiagnosticClient().getNumErrors();
}

const std::string& TranslationUnit::diagnostics() const { return state_->diagnostics; }

const std::vector<module::Dependency>& TranslationUnit::dependencies() const {
  return state_->files->dependencies();
}

const std::string& TranslationUnit::report(clang::SourceLocation where,
                                           const std::string& message) {
  clang::DiagnosticsEngine& engine = state_->clang.getDiagnostics();
  engine.Report(where, engine.getCustomDiagID(clang::DiagnosticsEngine::Error, "%0")) << message;
  return state_->diagnostics;
}

}  // namespace koine::compiler
