#include "runtime/program/build.hpp"

#include <filesystem>
#include <system_error>

#include "module/codec.hpp"
#include "module/kbin.hpp"
#include "runtime/backend/backend.hpp"
#include "runtime/base/internals.hpp"
#include "runtime/base/trace.hpp"
#include "runtime/program/cache.hpp"
#include "support/environment.hpp"
#include "support/hash.hpp"
#include "support/os/files.hpp"
#include "support/os/process.hpp"
#include "support/text.hpp"

namespace koine::detail {
namespace {

std::string find_compiler() {
  if (auto chosen = environment("KOINE_COMPILER")) return *chosen;
  const auto folder = std::filesystem::path{os::own_binary_path()}.parent_path();
  std::vector<std::string> tried;
  // As installed, as built, and as copied into a program's own folder.
  for (const char* place : {"koine", "../bin", "."}) {
    std::string path = (folder / place / "koine-compiler").lexically_normal();
    if (!os::file_identity(path).empty()) return path;
    tried.push_back(std::move(path));
  }
  fail(Code::no_compiler,
       "koine-compiler, which builds kernels, was not found (KOINE_COMPILER names its file):\n  {}",
       joined(tried, "\n  "));
}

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
                            std::string_view encoded_request) {
  for (const module::Unit& unit : request.units) {
    for (const Source& source : unit.sources) {
      if (!kbin::has_magic(source.text)) continue;
      fail(Code::invalid_source, "{}:1:1: error: this is a .kbin file, not OpenCL C", source.name);
    }
  }
  const std::string& name = request.units.front().sources.front().name;
  // The compiler limits itself. This is for one that has been stopped, or hangs in a vendor's code.
  constexpr std::chrono::minutes patience{15};
  os::ProcessResult result;
  module::Reply reply;
  try {
    result = os::run_process({&compiler, 1}, encoded_request, patience, os::Child::helper);
    reply = module::decode_reply(result.output);
  } catch (const std::system_error& error) {
    throw Error{Code::no_compiler, error.what()};
  } catch (const module::Malformed& malformed) {
    fail(Code::internal,
         "cannot build {}: {} {} without an answer ({}). Unless it was killed, had no room in "
         "TMPDIR "
         "or belongs to another version, this is a bug in Koine.\n{}",
         name, compiler, result.ending(), malformed.what(), trimmed(result.errors));
  }
  if (const auto* failure = std::get_if<module::Failure>(&reply)) {
    throw Error{code_for(failure->cause), std::string{trimmed(failure->message)}};
  }
  return std::get<module::Module>(std::move(reply));
}

/// Everything that decides the module, but for the files that it lists as its dependencies.
std::string cache_key(const std::string& compiler, const module::Request& request,
                      std::string_view encoded_request) {
  std::vector<const char*> variables{"LD_LIBRARY_PATH"};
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

}  // namespace

module::Module compile(const module::Request& request) {
  return run_compiler(find_compiler(), request, encode(request));
}

Built build(const module::Request& request) {
  trace::HostSpan span{"build", request.units.front().sources.front().name};
  const std::string compiler = find_compiler();
  const std::string encoded = encode(request);
  const std::string key = cache_key(compiler, request, encoded);
  const Cache cache = Cache::from_environment();
  if (auto module = cache.find(key)) {
    span.set_category("cache hit");
    return {std::move(*module), true};
  }
  Built built{run_compiler(compiler, request, encoded)};
  cache.store(key, built.module);
  return built;
}

}  // namespace koine::detail

bool koine::has_compiler() {
  try {
    return !os::file_identity(detail::find_compiler()).empty();
  } catch (const Error&) {
    return false;
  }
}
