#include "rtc/runtime_compiler.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <sstream>
#include <system_error>

#include "compiler/refusal.hpp"
#include "support/formatted.hpp"
#include "support/os/conventions.hpp"
#include "support/os/files.hpp"
#include "support/os/paths.hpp"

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

/// Where hiprtc has no source to quote, it quotes its bitcode.
std::string readable_lines(std::string log) {
  std::erase(log, '\0');
  std::istringstream lines{log};
  std::string kept;
  for (std::string line; std::getline(lines, line);) {
    if (line.find("<U+00") == std::string::npos) kept += line + '\n';
  }
  return kept;
}

std::vector<std::string> suited_first(const RuntimeCompiler::Vendor& vendor) {
  std::vector<std::string> places = vendor.locations;
  std::ranges::stable_partition(places, [&](const std::string& place) {
    return std::ranges::count(vendor.suited, os::text_of(os::path_of(place).filename())) > 0;
  });
  auto next = places.begin();
  for (const std::string& path : vendor.suited) {
    if (os::path_of(path).is_absolute()) next = places.insert(next, path) + 1;
  }
  return places;
}

/// Why a compiler cannot keep its temporary files; empty if it can.
std::string temporary_folder_problem() {
  try {
    os::check_can_write_in(os::temporary_folder());
    return {};
  } catch (const std::system_error& error) {
    return formatted("needs a folder for temporary files, which {} names: {}",
                     os::conventions.temporary_folder_variable, error.what());
  }
}

}  // namespace

RuntimeCompiler::RuntimeCompiler(Vendor vendor)
    : vendor_{std::move(vendor)}, library_{vendor_.override_variable, suited_first(vendor_)} {
  if (!library_) {
    throw Refusal{Refusal::Cause::toolchain,
                  library_.explain_absence(vendor_.name) + '\n' + vendor_.how_to_install};
  }
  if (!vendor_.check_knows_target) return;
  std::exception_ptr first_refusal;
  for (const std::string& place : suited_first(vendor_)) {
    library_ = {vendor_.override_variable, {place}};
    if (!library_) continue;
    try {
      vendor_.check_knows_target(*this);
      return;
    } catch (const Refusal&) {
      if (!first_refusal) first_refusal = std::current_exception();
    }
  }
  std::rethrow_exception(first_refusal);
}

RuntimeCompiler::Version RuntimeCompiler::version() const {
  int major = 0;
  int minor = 0;
  function<Result(int*, int*)>("Version")(&major, &minor);
  return 100 * major + minor;
}

module::Dependency RuntimeCompiler::as_dependency() const {
  return {module::Dependency::Kind::tool, library_.path(), os::file_identity(library_.path())};
}

std::string RuntimeCompiler::compile(const std::string& text, const std::string& target,
                                     const std::vector<std::string>& options,
                                     const std::string& product) const {
  const auto& describe = function<const char*(Result)>("GetErrorString");
  const auto& create = function<Result(Program**, const char*, const char*, int, const char* const*,
                                       const char* const*)>("CreateProgram");
  Program* program = nullptr;
  if (const Result result = create(&program, text.c_str(), "koine.cpp", 0, nullptr, nullptr);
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
    const std::string log = readable_lines(fetch(program, "ProgramLog"));
    if (const std::string problem = temporary_folder_problem(); !problem.empty()) {
      throw Refusal{Refusal::Cause::toolchain, formatted("{} {}\n{}", vendor_.name, problem, log)};
    }
    if (result != Result::compilation || blames_toolchain(log)) {
      refuse(formatted("cannot compile for {}: {}\n{}", target, describe(result), log));
    }
    if (text.find(module::vendor_code_mark) != std::string::npos) {
      throw Refusal{Refusal::Cause::source,
                    formatted("error: {} rejected this program for {}. Check its inline assembly "
                              "and vendor's functions, which only that compiler reads.\n{}",
                              vendor_.name, target, log)};
    }
    throw Refusal{Refusal::Cause::internal,
                  formatted("{} rejected the code that Koine wrote for {}. This is a bug in Koine, "
                            "not in your kernel; `koine translate` shows that code.\n{}",
                            vendor_.name, target, log)};
  }

  return fetch(program, product);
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
