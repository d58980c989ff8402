#include "runtime/program/build.hpp"

#include <atomic>
#include <system_error>

#include "module/codec.hpp"
#include "module/kbin.hpp"
#include "runtime/backend/backend.hpp"
#include "runtime/base/internals.hpp"
#include "runtime/base/trace.hpp"
#include "runtime/program/cache.hpp"
#include "runtime/program/compiler_helper.hpp"
#include "support/environment.hpp"
#include "support/hash.hpp"
#include "support/os/conventions.hpp"
#include "support/os/files.hpp"
#include "support/os/thread.hpp"
#include "support/text.hpp"

namespace koine::detail {
namespace {

Code code_for(module::Failure::Cause cause) {
  switch (cause) {
    case module::Failure::Cause::source: return Code::invalid_source;
    case module::Failure::Cause::options: return Code::invalid_options;
    case module::Failure::Cause::toolchain: return Code::no_compiler;
    case module::Failure::Cause::internal: break;
  }
  return Code::internal;
}

module::Module run_compiler(const std::string& compiler, const module::Request& request,
                            std::string_view encoded_request, const std::string& name) {
  for (const module::Unit& unit : request.units) {
    for (const Source& source : unit.sources) {
      if (!kbin::has_magic(source.text)) continue;
      fail(Code::invalid_source, "{}:1:1: error: this is a .kbin file, not OpenCL C", source.name);
    }
  }
  const std::string backend = request.target.substr(0, request.target.find(':'));
  os::ProcessResult result;
  module::Reply reply;
  try {
    result = ask_compiler(compiler, backend, encoded_request,
                          request.stage >= module::Request::Stage::prepare);
    reply = module::decode_reply(result.output);
  } catch (const std::system_error& error) {
    throw Error{Code::no_compiler, error.what()};
  } catch (const module::Malformed& malformed) {
    fail(Code::internal,
         "cannot build {}: {} {} without an answer ({}). Unless it was killed, had no room in {} "
         "or belongs to another version, this is a bug in Koine.\n{}",
         name, compiler, result.ending(), malformed.what(),
         os::conventions.temporary_folder_variable, trimmed(result.errors));
  }
  if (const auto* failure = std::get_if<module::Failure>(&reply)) {
    throw Error{code_for(failure->cause), std::string{trimmed(failure->message)}};
  }
  return std::get<module::Module>(std::move(reply));
}

/// Everything that decides the module, but for the files that it lists as its dependencies.
std::string cache_key(const std::string& compiler, const module::Request& request,
                      std::string_view encoded_request) {
  std::vector<const char*> variables{os::conventions.library_path_variable};
  for (const backend::Backend* backend : backend::built_in()) {
    if (!request.target.starts_with(backend->name)) continue;
    variables.insert(variables.end(), backend->compiler_variables.begin(),
                     backend->compiler_variables.end());
  }
  std::string key = content_hash(encoded_request) + os::file_identity(compiler);
  for (const char* variable : variables) {
    if (variable != nullptr) key += '\0' + environment(variable).value_or("");
  }
  return content_hash(key);
}

Built build_named(const module::Request& request, const std::string& name) {
  trace::HostSpan span{"build", name};
  const std::string compiler = find_compiler();
  const std::string encoded = encode(request);
  Recipe recipe{name, cache_key(compiler, request, encoded), request.options};
  const Cache cache = Cache::from_environment();
  if (auto module = cache.find(recipe.key)) {
    span.set_category("cache hit");
    return {std::move(*module), std::move(recipe), true};
  }
  Built built{run_compiler(compiler, request, encoded, name), std::move(recipe)};
  cache.store(built.recipe.key, built.module);
  return built;
}

module::CodeUnit assemble(const Recipe& recipe, const module::Module& module, const Batch& batch) {
  std::string text = text_of(module, batch);
  if (is_built_by_driver(module)) return {module.units.front().format, std::move(text)};
  const module::Request request{.options = recipe.options,
                                .target = module.target,
                                .stage = module::Request::Stage::assemble,
                                .emitted = std::move(text)};
  return std::move(build_named(request, recipe.name).module.units.at(0));
}

const std::string& name_of(const module::Request& request) {
  return request.units.front().sources.front().name;
}

}  // namespace

module::Module compile(const module::Request& request) {
  return run_compiler(find_compiler(), request, encode(request), name_of(request));
}

std::string cache_key_of(const module::Request& request) {
  return cache_key(find_compiler(), request, encode(request));
}

Built build(const module::Request& request) { return build_named(request, name_of(request)); }

std::vector<std::future<module::CodeUnit>> assemble(const Recipe& recipe,
                                                    const module::Module& module,
                                                    std::span<const Batch> batches) {
  std::vector<std::packaged_task<module::CodeUnit()>> tasks;
  std::vector<std::future<module::CodeUnit>> results;
  for (const Batch& batch : batches) {
    tasks.emplace_back([&] { return assemble(recipe, module, batch); });
    results.push_back(tasks.back().get_future());
  }
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = next++; i < tasks.size(); i = next++) tasks[i]();
  };
  // These only wait for the helper. If they cannot start, this thread does their share.
  std::vector<std::future<void>> others;
  while (others.size() + 1 < std::min<std::size_t>(tasks.size(), os::usable_processors())) {
    others.push_back(std::async(std::launch::async | std::launch::deferred, work));
  }
  work();
  others.clear();
  return results;
}

module::Module assemble_all(const Recipe& recipe, const module::Module& module) {
  const std::vector<Batch> batches = batches_for_all(module);
  std::vector<module::CodeUnit> units;
  for (auto& unit : assemble(recipe, module, batches)) units.push_back(unit.get());
  return with_built_units(module, batches, std::move(units));
}

module::Module build_whole(const module::Request& request) {
  const Built built = build(request);
  return assemble_all(built.recipe, built.module);
}

std::string vendor_compiler_of(const module::Module& module) {
  const auto tool = std::ranges::find(module.dependencies, module::Dependency::Kind::tool,
                                      &module::Dependency::kind);
  return tool != module.dependencies.end() ? tool->path : "";
}

}  // namespace koine::detail

bool koine::has_compiler() {
  try {
    return !os::file_identity(detail::find_compiler()).empty();
  } catch (const Error&) {
    return false;
  }
}
