// Takes the place of koine-compiler.exe under Wine, for a build that has no Clang for Windows.
// The koine-compiler of Linux translates each program. NVRTC is Windows's, and runs here.

#include <thread>

#include "backend_cuda/compiler/target.hpp"
#include "compiler/refusal.hpp"
#include "module/codec.hpp"
#include "support/environment.hpp"
#include "support/formatted.hpp"
#include "support/os/confinement.hpp"
#include "support/os/files.hpp"
#include "support/os/paths.hpp"
#include "support/os/serve_requests.hpp"
#include "support/os/thread.hpp"
#include "support/os/windows/win32.hpp"

namespace koine {
namespace {

/// Wine starts a program of Linux's, but can neither wait for it nor connect a pipe to it.
module::Reply ask_linux(const module::Request& request) {
  const std::string stem =
      formatted("{}/relay-{}", environment("TMPDIR").value(), os::process_id());
  const std::string question = stem + ".request", answer = stem + ".reply";
  os::replace_file(question, {encode(request)});
  std::wstring line =
      os::widened(formatted(R"("{}" "{}" "{}")", KOINE_LINUX_END, question, answer));
  STARTUPINFOW settings{sizeof settings};
  PROCESS_INFORMATION started{};
  if (::CreateProcessW(os::widened(KOINE_LINUX_END).c_str(), line.data(), nullptr, nullptr, FALSE,
                       0, nullptr, nullptr, &settings, &started) == 0) {
    os::throw_error(::GetLastError(), "cannot start " KOINE_LINUX_END);
  }
  while (os::file_identity(answer).empty())
    std::this_thread::sleep_for(std::chrono::milliseconds{5});
  const std::string reply = os::read_file(answer);
  for (const std::string& file : {question, answer}) std::filesystem::remove(os::path_of(file));
  return module::decode_reply(reply);
}

module::Reply answer(module::Request request) {
  using Stage = module::Request::Stage;
  const auto cuda = request.target.starts_with("cuda:") && request.stage >= Stage::prepare
                        ? backend_cuda::describe_target(request.target.substr(5))
                        : std::nullopt;
  if (!cuda) return ask_linux(request);

  const bool assembles = std::exchange(request.stage, Stage::translate) == Stage::assemble;
  module::Reply reply = assembles ? module::Module{} : ask_linux(request);
  auto* module = std::get_if<module::Module>(&reply);
  if (module == nullptr) return reply;
  try {
    cuda->prepare(*module, request.options);
    if (assembles) module->units.push_back(cuda->assemble(request.emitted, request.options));
  } catch (const compiler::Refusal& refusal) {
    return module::Failure{refusal.cause(), refusal.what()};
  }
  return reply;
}

}  // namespace
}  // namespace koine

int main() {
  using namespace koine;
  os::serve_requests([] {}, std::chrono::seconds{10});
  const module::Request request = module::decode_request(os::Confinement::read_request());
  os::Confinement::run(std::size_t{64} << 20,
                       [&](os::Confinement&) { return encode(answer(request)); });
}
