#include "compiler/frontend/translation_unit.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Support/Path.h>

#include "compiler/frontend/advising_printer.hpp"
#include "compiler/frontend/alternatives.hpp"
#include "compiler/frontend/builtin_keeper.hpp"
#include "compiler/frontend/clang_builtins.hpp"
#include "compiler/frontend/clang_versions.hpp"
#include "compiler/frontend/dialect_target.hpp"
#include "compiler/frontend/expansion_guard.hpp"
#include "compiler/frontend/free_names.hpp"
#include "compiler/frontend/kernel_templates.hpp"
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
std::string under_its_name(const Source& source) {
  llvm::StringRef bytes = source.text;
  bytes.consume_front("\xEF\xBB\xBF");
  return line_directive(1, source.name) + bytes.str();
}

std::string joined(const std::vector<Source>& sources) {
  std::string all = sources.front().text;
  // Two line ends, in case a text ends in a backslash.
  for (const Source& source : llvm::drop_begin(sources)) all += "\n\n" + under_its_name(source);
  return all;
}

std::string folder_of(const Source& source) {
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
  KernelInstantiation templates;
  BuiltinQueries queries;
  Alternatives alternatives;

  void configure(const Input& input) {
    const std::vector<std::string>& arguments = input.arguments;
    std::vector<const char*> words;
    words.reserve(arguments.size());
    for (const std::string& argument : arguments) words.push_back(argument.c_str());
    clang::CompilerInvocation defaults;
    clang::DiagnosticsEngine quiet{new clang::DiagnosticIDs,
                                   as_passed(defaults.getDiagnosticOpts()),
                                   new clang::IgnoringDiagConsumer};
    if (!clang::CompilerInvocation::CreateFromArgs(clang.getInvocation(), words, quiet)) {
      throw Refusal{Refusal::Cause::options, "Clang does not accept the build options"};
    }
    connect(clang, new AdvisingPrinter{stream, clang.getDiagnosticOpts()},
            with_clang_headers(input.unit.files ? disk_holding(*input.unit.files) : files));
    clang.setExternalSemaSource(llvm::makeIntrusiveRefCnt<FreeNames>());
  }

  void add_text(const std::string& path, const std::string& bytes) {
    clang.getPreprocessorOpts().addRemappedFile(
        path, llvm::MemoryBuffer::getMemBufferCopy(bytes, path).release());
  }

  /// In-memory headers stand beside the first source, where Clang looks before anywhere else.
  void add_headers(const std::vector<Source>& sources, const std::vector<Source>& headers) {
    clang::HeaderSearchOptions& search = clang.getHeaderSearchOpts();
    const std::string folder = folder_of(sources.front());
    for (const Source& header : headers) {
      const bool is_absolute = llvm::sys::path::is_absolute(header.name);
      add_text(is_absolute ? header.name : folder + "/" + header.name, under_its_name(header));
    }
    if (!headers.empty()) {
      search.UserEntries.insert(search.UserEntries.begin(),
                                {folder, clang::frontend::Angled, false, true});
    }
    for (const Source& source : llvm::drop_begin(sources)) {
      search.AddPath(folder_of(source), clang::frontend::Quoted, false, true);
    }
  }

  void read(const Input& input, clang::FrontendAction& how,
            const std::function<void(const clang::Token&)>& watch) {
    const std::string& name = input.unit.sources.front().name;
    const std::string path = name.empty() || name == "-" ? "<source>" : name;
    configure(input);
    add_text(path, joined(input.unit.sources) + instantiating_text(input.instances));
    add_headers(input.unit.sources, input.unit.headers);
    if (input.is_cpp) allow_kernel_templates(clang.getDiagnostics());
    const clang::FrontendInputFile file{
        path,
        clang::InputKind{input.is_cpp ? clang::Language::OpenCLCXX : clang::Language::OpenCL}};
    if (!clang.createTarget()) throw Refusal{Refusal::Cause::source, diagnostics};
    add_vendors_to_target(clang, input.amd_processor);
    if (!how.BeginSourceFile(clang, file)) throw Refusal{Refusal::Cause::source, diagnostics};
    // OpenCL C reserves `long long`. Kernels that use it, mostly as `1ULL`, mean 64 bits.
    clang.getTarget().LongLongWidth = clang.getTarget().LongLongAlign = 64;
    queries.attach(clang.getPreprocessor(), !input.amd_processor.empty());
    alternatives.attach(clang.getPreprocessor());
    guard_expansion(clang.getPreprocessor(), diagnostics, [this, watch](const clang::Token& token) {
      queries.reveal();
      watch(token);
    });
    llvm::consumeError(how.Execute());
  }

  /// Parsing is ten times slower than preprocessing, and would be long in reaching a limit.
  static void check_limits_ahead(const Input& input) {
    State ahead;
    clang::PreprocessOnlyAction preprocess;
    ahead.read(input, preprocess, [](const clang::Token&) {});
    preprocess.EndSourceFile();
  }
};

TranslationUnit::TranslationUnit(const Input& input)
    : state_{std::make_unique<State>()}, instances_{input.instances} {
  constexpr std::uint64_t tokens_of_a_long_source = 200'000;
  std::uint64_t tokens = 0;
  state_->read(input, state_->action, [&](const clang::Token& token) {
    if (++tokens == tokens_of_a_long_source) State::check_limits_ahead(input);
    state_->builtins.watch(token, state_->clang);
    if (input.is_cpp) state_->templates.watch(state_->clang.getSema());
  });
}

TranslationUnit::~TranslationUnit() { state_->action.EndSourceFile(); }

clang::ASTContext& TranslationUnit::context() { return state_->clang.getASTContext(); }

clang::Sema& TranslationUnit::sema() { return state_->clang.getSema(); }

unsigned TranslationUnit::error_count() const {
  return state_->clang.getDiagnosticClient().getNumErrors();
}

const std::string& TranslationUnit::diagnostics() const { return state_->diagnostics; }

const std::vector<module::Dependency>& TranslationUnit::dependencies() const {
  return state_->files->dependencies();
}

bool TranslationUnit::has_alternative(clang::SourceLocation where) const {
  return state_->alternatives.include(where);
}

const std::string& TranslationUnit::report(clang::SourceLocation where,
                                           const std::string& message) {
  clang::DiagnosticsEngine& engine = state_->clang.getDiagnostics();
  engine.Report(where, engine.getCustomDiagID(clang::DiagnosticsEngine::Error, "%0")) << message;
  return state_->diagnostics;
}

void TranslationUnit::note(clang::SourceLocation where, const std::string& message) {
  clang::DiagnosticsEngine& engine = state_->clang.getDiagnostics();
  engine.Report(where, engine.getCustomDiagID(clang::DiagnosticsEngine::Note, "%0")) << message;
}

void TranslationUnit::warn(clang::SourceLocation where, const std::string& message) {
  clang::DiagnosticsEngine& engine = state_->clang.getDiagnostics();
  if (engine.getIgnoreAllWarnings()) return;
  if (engine.getWarningsAsErrors()) return void(report(where, message));
  engine.Report(where, engine.getCustomDiagID(clang::DiagnosticsEngine::Warning, "%0")) << message;
}

}  // namespace koine::compiler
