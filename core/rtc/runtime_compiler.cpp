#include "rtc/runtime_compiler.hpp"

#include <algorithm>
#include <array>
#include <memory>

#include "compiler/refusal.hpp"
#include "support/environment.hpp"
#include "support/formatted.hpp"
#include "support/os/files.hpp"

namespace koine::rtc {
namespace {

using compiler::Refusal;

/// Both vendors number their results alike.
enum class Result : int { success = 0, compilation = 6 };

/// Whether a failed compilation's log speaks of a target or an installation rather than of code.
bool blames_toolchain(std::string_view log) {
  constexpr std::array signs{"invalid target ID", "unsupported CUDA gpu architecture",
                             "unsupported HIP gpu architecture", "cannot find ROCm device library"};
  return std::ranges::any_of(signs, [&](const char* sign) { return log.find(sign) != log.npos; });
}

}  // namespace

std::vector<std::string> locations(const std::vector<std::string>& files,
                                   std::initializer_list<const char*> root_variables,
                                   const std::string& default_root) {
  std::vector<std::string> places;
  const auto add_under = [&](const std::string& root) {
    for (const char* folder : {"lib64", "lib"}) {
      for (const std::string& file : files)
        places.push_back(formatted("{}/{}/{}", root, folder, file));
    }
  };
  for (const char* variable : root_variables) {
    if (const auto root = environment(variable)) add_under(*root);
  }
  places.insert(places.end(), files.begin(), files.end());
  add_under(default_root);
  return places;
}

RuntimeCompiler::RuntimeCompiler(Vendor vendor)
    : vendor_{std::move(vendor)}, library_{vendor_.override_variable, vendor_.locations} {
  if (!library_) {
    throw Refusal{Refusal::Cause::toolchain,
                  library_.explain_absence(vendor_.name) + '\n' + vendor_.how_to_install};
  }
}

RuntimeCompiler::Version RuntimeCompiler::version() const {
  int major = 0;
  int minor = 0;
  function<Result(int*, int*)>("Version")(&major, &minor);
  return 100 * major + minor;
}

void RuntimeCompiler::compile(module::Module& module, const std::vector<std::string>& options,
                              const std::string& product) const {
  const auto& describe = function<const char*(Result)>("GetErrorString");
  const auto& create = function<Result(Program**, const char*, const char*, int, const char* const*,
                                       const char* const*)>("CreateProgram");
  Program* program = nullptr;
  if (const Result result = create(&program, module.code.c_str(), "koine.cpp", 0, nullptr, nullptr);
      result != Result::success) {
    refuse(formatted("cannot start a compilation: {}", describe(result)));
  }
  const std::unique_ptr<Program*, Result (*)(Program**)> owner{
      &program, &function<Result(Program**)>("DestroyProgram")};

  std::vector<const char*> words(options.size());
  std::ranges::transform(options, words.begin(), &std::string::c_str);
  const Result result = function<Result(Program*, int, const char* const*)>("CompileProgram")(
      program, static_cast<int>(words.size()), words.data());
  if (result != Result::success) {
    std::string log = fetch(program, "ProgramLog");
    std::erase(log, '\0');
    if (result != Result::compilation || blames_toolchain(log)) {
      refuse(formatted("cannot compile for {}: {}\n{}", module.target, describe(result), log));
    }
    throw Refusal{Refusal::Cause::internal,
                  formatted("{} rejected the code that Koine wrote for {}. This is a bug in Koine, "
                            "not in your kernel; `koine translate` shows that code.\n{}",
                            vendor_.name, module.target, log)};
  }

  module.code = fetch(program, product);
  module.dependencies.push_back(
      {module::Dependency::Kind::tool, library_.path(), os::file_identity(library_.path())});
}

void RuntimeCompiler::refuse(const std::string& problem) const {
  throw Refusal{
      Refusal::Cause::toolchain,
      formatted("{} ({}) {}\n{}", vendor_.name, library_.path(), problem, vendor_.how_to_install)};
}

std::string RuntimeCompiler::fetch(Program* program, const std::string& product) const {
  std::size_t size = 0;
  Result result =
      function<Result(Program*, std::size_t*)>("Get" + product + "Size")(program, &size);
  std::string bytes(size, '\0');
  if (result == Result::success && size != 0) {
    result = function<Result(Program*, char*)>("Get" + product)(program, bytes.data());
  }
  if (result != Result::success) refuse("fails in " + vendor_.prefix + "Get" + product);
  return bytes;
}

}  // namespace koine::rtc
