#include "compiler/frontend/frontend.hpp"

#include <memory>

#include "compiler/frontend/dialect.hpp"
#include "compiler/frontend/importer.hpp"
#include "compiler/frontend/translation_unit.hpp"
#include "compiler/refusal.hpp"

namespace koine::compiler {
namespace {

std::shared_ptr<TranslationUnit> parse_as(Standard standard, const module::Request& request,
                                          const Options& options) {
  std::vector<std::string> arguments = dialect_arguments(standard, request.missing_extensions);
  arguments.emplace_back("-fdeclare-opencl-builtins");
  if (options.fast_math) arguments.emplace_back("-D__FAST_RELAXED_MATH__=1");
  arguments.insert(arguments.end(), options.front_end.begin(), options.front_end.end());
  return std::make_shared<TranslationUnit>(request.sources, request.headers, arguments);
}

/// Clang names the cause only for files that it reads itself.
void refuse_wide_encoding(const module::Text& text) {
  if (!text.bytes.starts_with("\xFF\xFE") && !text.bytes.starts_with("\xFE\xFF")) return;
  throw Refusal{Refusal::Cause::source,
                text.name + ":1:1: error: the file is UTF-16: save it as UTF-8\n"};
}

void require_no_errors(const TranslationUnit& unit) {
  if (unit.error_count() != 0) throw Refusal{Refusal::Cause::source, unit.diagnostics()};
}

}  // namespace

ParseResult parse_kernels(const module::Request& request, const Options& options,
                          ir::Program& program) {
  if (request.sources.empty())
    throw Refusal{Refusal::Cause::options, "there is no source to build"};

  for (const auto* texts : {&request.sources, &request.headers})
    std::ranges::for_each(*texts, refuse_wide_encoding);

  auto unit = parse_as(options.standard.value_or(Standard::cl1_2), request, options);
  // What failed as 1.2 decides the version, so its includes matter too.
  ParseResult result{.dependencies = unit->dependencies()};
  if (!options.standard && unit->error_count() != 0) {
    auto modern = parse_as(Standard::cl3_0, request, options);
    const auto& more = modern->dependencies();
    result.dependencies.insert(result.dependencies.end(), more.begin(), more.end());
    if (modern->error_count() < unit->error_count()) unit = std::move(modern);
  }
  require_no_errors(*unit);

  program.report = [unit](ir::Location where, const std::string& message) {
    return unit->report(clang::SourceLocation::getFromRawEncoding(where.token), message);
  };
  Importer{*unit, program, ir::Origin::user}.import_kernels();
  result.warnings = unit->diagnostics();
  return result;
}

std::vector<LibraryFunction> parse_library(const std::string& path,
                                           const std::vector<std::string>& include_folders,
                                           ir::Program& program) {
  // Clang's table of built-ins would hide the other overloads of whatever the file defines, so the
  // library takes the time to read the full header.
  std::vector<std::string> arguments = dialect_arguments(Standard::cl2_0, {});
  for (const std::string& folder : include_folders) arguments.push_back("-I" + folder);
  TranslationUnit unit{{{"<library>", "#include \"" + path + "\"\n"}}, {}, arguments};
  require_no_errors(unit);
  return Importer{unit, program, ir::Origin::koine}.import_library();
}

std::vector<BuiltinDeclaration> declared_builtins(Standard standard,
                                                  const std::string& header_folder) {
  std::vector<std::string> arguments = dialect_arguments(standard, {});
  arguments.push_back("-I" + header_folder);
  TranslationUnit unit{{{"<built-ins>", ""}}, {}, arguments};
  require_no_errors(unit);

  std::vector<BuiltinDeclaration> all;
  for (const clang::Decl* declaration : unit.context().getTranslationUnitDecl()->decls()) {
    const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
    if (function == nullptr || function->isVariadic()) continue;
    all.push_back({function->getNameAsString()});
    for (const clang::ParmVarDecl* parameter : function->parameters()) {
      all.back().parameter_types.push_back(parameter->getType().getUnqualifiedType().getAsString());
    }
  }
  return all;
}

}  // namespace koine::compiler
