#include <koine/program.hpp>
#include <system_error>

#include "runtime/base/internals.hpp"
#include "runtime/command/plan.hpp"
#include "runtime/memory/device_state.hpp"
#include "runtime/program/build.hpp"
#include "runtime/program/parse_options.hpp"
#include "runtime/program/precompiled.hpp"
#include "runtime/program/program_state.hpp"
#include "runtime/program/request.hpp"
#include "support/instance_names.hpp"
#include "support/os/files.hpp"
#include "support/os/paths.hpp"

namespace koine {
namespace {

using detail::Internals;
using detail::signatures_in;
using Stage = module::Request::Stage;

/// The program that has this kernel: `program` itself, or one made of its source for that instance.
std::shared_ptr<detail::ProgramState> owner_of(
    std::string_view kernel, const std::shared_ptr<detail::ProgramState>& program) {
  using namespace detail;
  if (!is_instance_name(kernel) || program->find_kernel(kernel) != nullptr) return program;
  const std::string name = tidy_instance_name(kernel);
  const std::vector<module::Template>& templates = program->module().templates;
  const auto found = std::ranges::find_if(templates, [&](const module::Template& known) {
    return known.description.name == template_of(name);
  });
  if (found == templates.end()) return program;
  return program->late_instance(name, [&] {
    std::vector<Unit> units = units_in(*program->origin().contents);
    if (found->unit >= units.size()) {
      fail(Reason::unknown_name,
           "the binary has neither the instance '{0}' nor its source: compile it with "
           "--kernel '{0}', or with --keep-source",
           name);
    }
    units[found->unit].options.add(std::string{late_instance_flag} + name);
    const Program built = Program::link(Internals::wrap<Device>(program->device()), units);
    return Internals::handle(built).shared();
  });
}

}  // namespace

Source Source::from_file(const std::filesystem::path& path) {
  // Above the compiler's own limit, which gives the better message; it stops an endless stream.
  constexpr std::uint64_t most_bytes = 128 << 20;
  try {
    return {os::portable_text_of(path), os::read_file(os::text_of(path), most_bytes)};
  } catch (const std::system_error& error) {
    throw Error{Error::Code::file, error.what()};
  }
}

Program Program::from_file(const Device& device, const std::filesystem::path& path,
                           const BuildOptions& options) {
  return from_sources(device, {Source::from_file(path)}, options);
}

Program Program::from_source(const Device& device, std::string text, const BuildOptions& options) {
  return from_sources(device, {{"source.cl", std::move(text)}}, options);
}

Program Program::from_sources(const Device& device, const std::vector<Source>& sources,
                              const BuildOptions& options) {
  // By its name too, so that one whose start is lost is not taken for source.
  if (sources.size() == 1 &&
      (kbin::has_magic(sources[0].text) || sources[0].name.ends_with(".kbin"))) {
    auto binary = detail::parse_binary(sources[0].text, sources[0].name);
    return from_binary(device, Internals::wrap<Binary>(std::move(binary)), options);
  }
  return link(device, {{sources, options}});
}

Program Program::link(const Device& device, const std::vector<Unit>& units) {
  using namespace detail;
  std::vector<Unit> as_built = with_environment(units);
  Rewritable rewritable;
  const module::Request request = request_for(as_built, device);
  auto [module, recipe, was_cached] = build(request);
  kbin::Contents contents = contents_for(std::move(as_built));
  // Programs change their working folder, and delete headers that they have generated.
  keep_includes(module, contents.includes);
  if (may_optimize(request.options, device.info(), rewritable.optimization)) {
    rewritable.request =
        std::make_shared<const module::Request>(request_for(units_in(contents), device));
    rewritable.key = recipe.key;
  }
  contents.entries.push_back({.needs_fp64 = device.info().has_fp64});
  Origin origin{std::make_shared<const kbin::Contents>(std::move(contents))};
  return Internals::wrap<Program>(ProgramState::load(state_of(device), std::move(module),
                                                     std::move(origin), std::move(rewritable),
                                                     std::move(recipe), was_cached));
}

Program Program::from_binary(const Device& device, const Binary& binary,
                             const BuildOptions& options) {
  using namespace detail;
  const auto& file = Internals::handle(binary).shared();
  const auto loaded = load_precompiled(state_of(device), file, options);
  const auto* unsuited = std::get_if<Unsuited>(&loaded);
  if (unsuited == nullptr) return Program{std::get<std::shared_ptr<ProgramState>>(loaded)};

  const std::string failure = formatted("cannot load {} on {}: {}", file->name,
                                        state_of(device).description(), unsuited->obstacle);
  if (file->contents.units.empty()) {
    fail(Code::unsupported, "{}\nCompile it {}, or with --keep-source.", failure, unsuited->cure);
  }
  try {
    return link(device, units_in(file->contents, options));
  } catch (const Error& error) {
    if (error.code() != Code::no_compiler) throw;
    fail(Code::no_compiler, "{}\nNor can its source be built: {}", failure, error.what());
  }
}

Binary Program::binary(Keep keep) const {
  return Internals::wrap<Binary>(detail::parse_binary(kbin::encode(contents_of(*state_, keep))));
}

Kernel Program::kernel(std::string_view name) const {
  const std::shared_ptr<detail::ProgramState> owner = owner_of(name, state_.shared());
  return Internals::wrap<Kernel>(std::shared_ptr<detail::KernelState>{owner, &owner->kernel(name)});
}

std::vector<KernelTemplate> Program::templates() const {
  std::vector<KernelTemplate> all;
  for (const module::Template& each : state_->module().templates) all.push_back(each.description);
  return all;
}

std::vector<Unit> Program::units() const { return detail::units_in(*state_->origin().contents); }

std::vector<Signature> Program::signatures() const { return signatures_in(state_->module()); }
const std::string& Program::warnings() const { return state_->module().warnings; }
bool Program::was_cached() const { return state_->was_cached(); }
std::uint64_t Program::variables_size() const { return state_->module().variables_size; }
std::filesystem::path Program::vendor_compiler() const {
  return os::path_of(state_->vendor_compiler());
}
Device Program::device() const { return Internals::wrap<Device>(state_->device()); }

const Signature& Kernel::signature() const { return state_->signature(); }
const KernelInfo& Kernel::info() const { return state_->info(); }
Device Kernel::device() const { return Internals::wrap<Device>(state_->program().device()); }

void Kernel::check(const Range& range) const {
  detail::checked_shape(range, state_->description(), state_->limits());
}

Range Kernel::with_local_size(const Range& range) const {
  const detail::Shape shape = detail::shape_for(range, state_->description(), state_->limits());
  return range.local(std::span{shape.local}.first(range.dimensions()));
}

bool Kernel::is_settled() const {
  return state_->history() == nullptr || state_->history()->is_settled;
}

Translation translate(const std::vector<Source>& sources, std::string_view target,
                      const BuildOptions& options) {
  module::Module module =
      detail::compile(detail::request_for({{sources, options}}, target, Stage::translate));
  std::string text;
  for (const module::Piece& piece : module.pieces) text += piece.text;
  return {std::move(text), std::move(module.warnings), signatures_in(module)};
}

std::string check(const std::vector<Source>& sources, std::string_view target,
                  const BuildOptions& options) {
  const module::Request request = detail::request_for({{sources, options}}, target, Stage::prepare);
  detail::refuse_race_checks(request);
  return detail::build_whole(request).warnings;
}

CheckedUnit check_unit(const Device& device, const Unit& unit) {
  module::Request request = detail::request_for(detail::with_environment({unit}), device);
  request.stage = Stage::parse;
  const module::Module module = detail::build(request).module;
  CheckedUnit checked{unit, module.warnings};
  if (!unit.files) detail::keep_includes(module, checked.unit.files.emplace());
  return checked;
}

}  // namespace koine
