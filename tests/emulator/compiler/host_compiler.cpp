#include "compiler/host_compiler.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <future>
#include <sstream>
#include <vector>

#include "device/abi.hpp"
#include "support/environment.hpp"
#include "support/formatted.hpp"
#include "support/os/files.hpp"
#include "support/os/process.hpp"

namespace koine::emulator {
namespace {

constexpr auto npos = std::string_view::npos;

/// The text after the first `opening`, up to the next `closing`; empty without an `opening`.
std::string_view between(std::string_view text, std::string_view opening,
                         std::string_view closing) {
  const std::size_t start = text.find(opening);
  if (start == npos) return {};
  text.remove_prefix(start + opening.size());
  return text.substr(0, text.find(closing));
}

/// A call of the function that is named after the statement's last instruction.
std::string call_for(std::string_view statement) {
  std::string_view instruction = between(statement, "\"", "\"");
  instruction = instruction.substr(0, instruction.rfind(';'));
  if (const std::size_t earlier = instruction.rfind("; "); earlier != npos)
    instruction.remove_prefix(earlier + 2);
  if (instruction.starts_with('@')) instruction.remove_prefix(instruction.find(' ') + 1);
  std::string name{instruction.substr(0, instruction.find(' '))};
  std::ranges::replace_if(name, [](char c) { return c == '.' || c == ':'; }, '_');
  // Its last two immediates say which factors are transposed.
  if (name.starts_with("wgmma_mma"))
    name += formatted("<{}>", instruction.substr(instruction.size() - 4));

  std::string operands;
  for (std::size_t at = statement.find("\"("); at != npos; at = statement.find("\"(", at + 1)) {
    operands.append(operands.empty() ? "" : ", ").append(between(statement.substr(at), "(", ")"));
  }
  return formatted("::koine::emulator::ptx::{}({});", name, operands);
}

/// The table's row for the entry point whose head this is.
std::string row_for(std::string_view head, std::string_view scope) {
  const std::string_view name = between(head, "void ", "(");
  const std::string_view bound = between(head, "__launch_bounds__(", ")");
  return formatted("{{\"{0}\", {1}, Launcher<::{2}::{0}>::sizes, Launcher<::{2}::{0}>::run}},\n",
                   name, bound.empty() ? "1024" : bound.substr(0, bound.find(',')), scope);
}

/// The source with inline PTX and dynamic shared memory rewritten, and a `ModuleTable` after it.
std::string for_host(const std::string& source) {
  std::string text;
  std::string scope;
  std::string rows;
  std::istringstream lines{source};
  for (std::string line; std::getline(lines, line); text += line + '\n') {
    const std::string_view code =
        std::string_view{line}.substr(std::min(line.find_first_not_of(' '), line.size()));
    // One with no instruction means the same to the host's compiler.
    if (code.starts_with("asm(\"\"") || code.starts_with("asm volatile(\"\"")) continue;
    if (code.starts_with("asm(") || code.starts_with("asm volatile(")) {
      line = call_for(code);
    } else if (code.starts_with("extern __shared__")) {
      line = formatted("static auto& {} = koine::emulator::dynamic_shared;",
                       between(code, "unsigned char ", "["));
    } else if (code.starts_with("namespace ")) {
      scope = between(code, "namespace ", " ");
    } else if (code.starts_with("extern \"C\" __global__")) {
      rows += row_for(code, scope);
    }
  }
  return text + formatted(R"(namespace koine::emulator {{
const EntryPoint entry_points[]{{{}{{}}}};
extern "C" [[gnu::visibility("default")]] const ModuleTable koine_emulated_module{{&processor, entry_points}};
}}
)",
                          rows);
}

}  // namespace

bool Compilation::compile(const std::string& header, std::span<const char* const> options,
                          const RealCompiler* real) {
  std::string folder = environment("TMPDIR").value_or("/tmp") + "/koine-emulator-XXXXXX";
  if (::mkdtemp(folder.data()) == nullptr) {
    log = "cannot make " + folder;
    return false;
  }
  const std::string object = folder + "/module.so";

  // Unoptimised code builds fastest, and keeps the frames and the order of calls by which the
  // driver tells where a lane is.
  std::vector<std::string> command{KOINE_HOST_COMPILER,
                                   "-std=c++17",
                                   "-O0",
                                   "-w",
                                   "-pipe",
                                   "-fPIC",
                                   "-shared",
                                   "-nostdlib",
                                   "-fvisibility=hidden",
                                   "-fno-omit-frame-pointer",
                                   "-fno-exceptions",
                                   "-fno-asynchronous-unwind-tables",
                                   "-fno-builtin",
                                   "-ffp-contract=off",
                                   "-include",
                                   KOINE_DEVICE_HEADERS "/" + header,
                                   "-o",
                                   object,
                                   "-xc++",
                                   "-",
                                   "-lm",
                                   "-lc",
                                   "-lgcc"};
  for (const std::string_view option : options) {
    if (option.starts_with("-D")) command.emplace_back(option);
  }
  auto on_host = std::async(std::launch::async, [&] {
    return os::run_process(command, for_host(source), std::chrono::minutes{5});
  });
  const std::string objection = real != nullptr ? real->objection_to(source, options) : "";
  log = objection + on_host.get().errors;
  if (objection.empty() && std::filesystem::exists(object)) {
    const std::string bytes = os::read_file(object);
    const ImageHeader image_header{.size = bytes.size()};
    image = std::string{reinterpret_cast<const char*>(&image_header), sizeof image_header} + bytes;
  }
  std::filesystem::remove_all(folder);
  return !image.empty();
}

}  // namespace koine::emulator
