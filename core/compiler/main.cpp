// koine-compiler [BACKEND]: answers each `module::Request` with a `module::Reply`, in a worker
// process of its own. Clang and the vendors' compilers run there, where they cannot take the user's
// process down with them. With a back end's name, it loads that vendor's compiler beforehand.

#include <filesystem>
#include <iostream>
#include <system_error>

#include "compiler/limits.hpp"
#include "compiler/translate.hpp"
#include "module/codec.hpp"
#include "support/formatted.hpp"
#include "support/os/confinement.hpp"
#include "support/os/serve_requests.hpp"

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
    const Target target = find_target(request.target);
    if (request.stage == module::Request::Stage::assemble) {
      confinement.limit(limits::vendor_compilation,
                        answers_for("the vendor's compiler", Refusal::Cause::toolchain,
                                    limits::vendor_compilation));
      leave_deleted_folder();
      module::Module module;
      target.prepare(module, request.options);
      module.units.push_back(target.assemble(request.emitted, request.options));
      return module;
    }
    if (request.units.empty())
      throw Refusal{Refusal::Cause::options, "there is no source to build"};
    confinement.limit(
        limits::translation,
        answers_for("reading this source", Refusal::Cause::source, limits::translation));
    module::Module module = translate(request, request.options, target);
    if (request.stage == module::Request::Stage::prepare) {
      leave_deleted_folder();
      target.prepare(module, request.options);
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

/// Does once what every worker would otherwise do. Those that it fails for will say why.
void prepare_for(const char* backend) {
  try {
    module::Module unused;
    find_target(backend).prepare(unused, {});
  } catch (const Refusal&) {
    return;
  }
}

}  // namespace

void limits::abandon(const Refusal& refusal) {
  os::Confinement::answer_and_exit(encoded(refusal.cause(), refusal.what()));
}

}  // namespace koine::compiler

int main(int argc, char** argv) {
  using namespace koine;
  try {
    os::serve_requests(
        [&] {
          if (argc > 1) compiler::prepare_for(argv[1]);
        },
        compiler::limits::idle_time);
  } catch (const std::system_error& error) {
    std::cerr << "koine-compiler cannot serve (" << error.what()
              << "). Koine runs it by itself; use the koine command.\n";
    return 2;
  }
  try {
    const module::Request request = module::decode_request(os::Confinement::read_request());
    os::Confinement::run(compiler::limits::stack_bytes, [&](os::Confinement& confinement) {
      return module::encode(compiler::build(request, confinement));
    });
  } catch (const std::system_error& error) {
    os::Confinement::answer_and_exit(module::encode(compiler::shortage(error.what())));
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
