// koine-compiler: reads one `module::Request` from its standard input, and writes one
// `module::Reply` to its standard output. Clang and the vendors' compilers run here, where they
// cannot take the user's process down with them.

#include <filesystem>
#include <iostream>
#include <system_error>

#include "compiler/limits.hpp"
#include "compiler/translate.hpp"
#include "module/codec.hpp"
#include "support/formatted.hpp"
#include "support/os/confinement.hpp"

namespace koine::compiler {
namespace {

std::string encoded(Refusal::Cause cause, const std::string& message) {
  return module::encode(module::Reply{module::Failure{cause, message}});
}

/// The last words of a process that passes `budget` while it is doing `work`.
os::Confinement::Answers answers_for(std::string_view work, Refusal::Cause cause,
                                     const os::Confinement::Budget& budget) {
  const auto answer = [&](const std::string& need) {
    return encoded(cause, formatted("error: {} {}, which is Koine's limit\n", work, need));
  };
  return {
      .out_of_time = answer(formatted("takes more than {} seconds", budget.processor_time.count())),
      .out_of_memory =
          answer(formatted("needs more than {} MB of memory", budget.memory_bytes >> 20)),
      .out_of_stack = answer(formatted("meets operators, types or macros nested more than {} deep",
                                       limits::chain_depth)),
  };
}

/// The vendors' compilers take it for granted that there is a working folder.
void leave_deleted_folder() {
  std::error_code deleted;
  if (std::filesystem::current_path(deleted).empty()) std::filesystem::current_path("/");
}

/// The machine has refused something, which is no fault of Koine's or of the source.
module::Failure shortage(std::string_view what) {
  return {
      Refusal::Cause::toolchain,
      formatted("koine-compiler lacks memory or threads ({}); see what `ulimit -a` allows", what)};
}

module::Reply build(const module::Request& request, os::Confinement& confinement) {
  try {
    if (request.units.empty())
      throw Refusal{Refusal::Cause::options, "there is no source to build"};
    const Options& options = request.options;
    const Target target = find_target(request.target);
    confinement.limit(
        limits::translation,
        answers_for("reading this source", Refusal::Cause::source, limits::translation));
    module::Module module = translate(request, options, target);
    if (request.stage == module::Request::Stage::assemble) {
      confinement.limit(limits::vendor_compilation,
                        answers_for("the vendor's compiler", Refusal::Cause::toolchain,
                                    limits::vendor_compilation));
      leave_deleted_folder();
      target.assemble(module, options);
    }
    return module;
  } catch (const Refusal& refusal) {
    return module::Failure{refusal.cause(), refusal.what()};
  } catch (const std::bad_alloc& error) {
    return shortage(error.what());
  } catch (const std::exception& error) {
    return module::Failure{
        Refusal::Cause::internal,
        std::string{"this is a bug in Koine; please report it: "} + error.what()};
  }
}

}  // namespace

void limits::abandon(const Refusal& refusal) {
  os::Confinement::answer_and_exit(encoded(refusal.cause(), refusal.what()));
}

}  // namespace koine::compiler

int main() {
  using namespace koine;
  try {
    os::Confinement::follow_parent();
    const module::Request request = module::decode_request(os::Confinement::read_request());
    os::Confinement::run(compiler::limits::stack_bytes, [&](os::Confinement& confinement) {
      return module::encode(compiler::build(request, confinement));
    });
  } catch (const std::system_error& error) {
    os::Confinement::answer_and_exit(module::encode(compiler::shortage(error.what())));
  } catch (const std::exception& error) {
    std::cerr << "koine-compiler is run by Koine itself; use the koine command (" << error.what()
              << ")\n";
    return 2;
  }
}
