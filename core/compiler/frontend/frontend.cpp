#include "compiler/frontend/frontend.hpp"

#include <memory>

#include "compiler/frontend/dialect.hpp"
#include "compiler/frontend/kernel_templates.hpp"
#include "compiler/frontend/linkage.hpp"
#include "compiler/frontend/missed_specializations.hpp"
#include "compiler/frontend/translation_unit.hpp"
#include "compiler/limits.hpp"
#include "compiler/refusal.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {
namespace {

std::unique_ptr<TranslationUnit> parse_as(Standard standard, const module::Unit& unit,
                                          const module::Request& request, const Target& target,
                                          const std::vector<std::string>& instances) {
  const Options& options = unit.options;
  std::vector<std::string> arguments =
      dialect_arguments(standard, request.missing_extensions, target.instruction_set);
  for (const auto* macros : {&target.macros, &request.macros}) {
    for (const std::string& macro : *macros) arguments.push_back("-D" + macro);
  }
  arguments.emplace_back("-fdeclare-opencl-builtins");
  if (options.fast_math) arguments.emplace_back("-D__FAST_RELAXED_MATH__=1");
  arguments.insert(arguments.end(), options.front_end.begin(), options.front_end.end());
  return std::make_unique<TranslationUnit>(TranslationUnit::Input{
      unit, std::move(arguments), target.amd_processor, standard == Standard::cpp2021, instances});
}

/// Clang names the cause only for files that it reads itself.
void refuse_wide_encoding(const Source& source) {
  if (!source.text.starts_with("\xFF\xFE") && !source.text.starts_with("\xFE\xFF")) return;
  throw Refusal{Refusal::Cause::source,
                source.name + ":1:1: error: the file is UTF-16: save it as UTF-8\n"};
}

bool is_named_as_cpp(const Source& source) { return source.name.ends_with(".clcpp"); }

void require_no_errors(const TranslationUnit& unit) {
  if (unit.error_count() != 0) throw Refusal{Refusal::Cause::source, unit.diagnostics()};
}

}  // namespace

Frontend::Frontend(const module::Request& request, const Target& target)
    : is_for_late_instance_{std::ranges::any_of(request.units, [](const module::Unit& unit) {
        return !unit.options.late_instance.empty();
      })} {
  for (const module::Unit& unit : request.units) parse(unit, request, target);
}

Frontend::~Frontend() = default;

void Frontend::parse(const module::Unit& unit, const module::Request& request,
                     const Target& target) {
  if (unit.sources.empty()) throw Refusal{Refusal::Cause::options, "there is no source to build"};
  for (const auto* texts : {&unit.sources, &unit.headers})
    std::ranges::for_each(*texts, refuse_wide_encoding);

  const Options& options = unit.options;
  std::optional<Standard> stated = options.standard;
  if (!stated && std::ranges::any_of(unit.sources, is_named_as_cpp)) stated = Standard::cpp2021;
  std::vector<std::string> instances;
  if (!is_for_late_instance_) instances = options.instances;
  if (!options.late_instance.empty()) instances = {options.late_instance};
  if (!instances.empty() && stated != Standard::cpp2021) {
    throw Refusal{
        Refusal::Cause::options,
        formatted("'{}' is a template's instance, which needs C++: end the file's name in "
                  ".clcpp, or give -cl-std=CLC++2021",
                  instances.front())};
  }
  // What failed as 1.2 decides the version, so its includes matter too.
  const auto attempt = [&](Standard standard) {
    auto parsed = parse_as(standard, unit, request, target, instances);
    std::ranges::copy(parsed->dependencies(), std::back_inserter(dependencies_));
    return parsed;
  };
  auto parsed = attempt(stated.value_or(Standard::cl1_2));
  if (!stated && parsed->error_count() != 0) {
    auto modern = attempt(Standard::cl3_0);
    // Where both have stopped at the limit, those of 1.2 may all be for features that it lacks.
    if (modern->error_count() < parsed->error_count() || parsed->error_count() > limits::errors)
      parsed = std::move(modern);
  }
  if (stated == Standard::cpp2021 && parsed->error_count() == 0)
    warn_of_missed_specializations(*parsed);
  require_no_errors(*parsed);
  units_.push_back(std::move(parsed));
}

void Frontend::import_kernels(ir::Program& program) const {
  auto linkage = std::make_unique<Linkage>(program, is_for_late_instance_);
  for (const auto& unit : units_) linkage->add(*unit, ir::Origin::user);
  linkage->import_kernels();
  program.source_map = std::move(linkage);
}

std::vector<module::Template> Frontend::templates() const {
  std::vector<module::Template> all;
  for (std::uint32_t unit = 0; unit < units_.size(); ++unit) {
    for (KernelTemplate& each : kernel_templates_in(units_[unit]->context()))
      all.push_back({std::move(each), unit});
  }
  return all;
}

std::string Frontend::warnings() const {
  std::string all;
  for (const auto& unit : units_) {
    require_no_errors(*unit);
    all += unit->diagnostics();
  }
  return all;
}

std::vector<LibraryFunction> parse_library(const std::string& path,
                                           const std::vector<std::string>& include_folders,
                                           ir::Program& program) {
  // Clang's table of built-ins would hide the other overloads of whatever the file defines, so the
  // library takes the time to read the full header.
  std::vector<std::string> arguments = dialect_arguments(Standard::cl2_0, {});
  for (const std::string& folder : include_folders) arguments.push_back("-I" + folder);
  TranslationUnit unit{{{.sources = {{"<library>", "#include \"" + path + "\"\n"}}}, arguments}};
  require_no_errors(unit);
  return Linkage{program}.add(unit, ir::Origin::koine).import_library();
}

std::vector<BuiltinDeclaration> declared_builtins(Standard standard,
                                                  const std::string& header_folder) {
  std::vector<std::string> arguments = dialect_arguments(standard, {});
  arguments.push_back("-I" + header_folder);
  TranslationUnit unit{{{.sources = {{"<built-ins>", ""}}}, arguments}};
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
