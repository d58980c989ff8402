// `koine run`.

#include <ostream>

#include "cli/arguments.hpp"
#include "cli/command.hpp"
#include "cli/elements.hpp"
#include "cli/subcommands.hpp"

namespace koine::cli {
namespace {

Range parse_range(const Invocation& invocation) {
  const auto sizes = [](const std::string& text, const char* flag) {
    return parse_sizes(text, ",", flag);
  };
  try {
    Range range{sizes(invocation.global, "--global")};
    if (!invocation.local.empty()) range = range.local(sizes(invocation.local, "--local"));
    if (!invocation.offset.empty()) range = range.offset(sizes(invocation.offset, "--offset"));
    return range;
  } catch (const Error& error) {
    throw UsageError{error.what()};
  }
}

/// Found out before the kernel runs, which may take long.
void check_can_save(const std::string& path) {
  const auto folder = std::filesystem::absolute(path).parent_path();
  if (std::filesystem::is_directory(path) || !std::filesystem::is_directory(folder)) {
    throw DataError{
        formatted("cannot write {}: it must name a file in a folder that exists", path)};
  }
}

}  // namespace

void run_kernel(const Invocation& invocation, const Streams& streams) {
  const Range range = parse_range(invocation);
  const Assignments given = parse_assignments("--arg", invocation.arguments);
  const Assignments saves = parse_assignments("--save", invocation.saves);
  const BuildOptions options = invocation.build_options();
  for (const auto& [name, path] : saves) check_can_save(path);
  const Source source = Source::from_file(invocation.file);

  const Device device = Device::select(invocation.backend, invocation.device);
  const Program program = Program::from_sources(device, {source}, options);
  streams.err << program.warnings();
  const Kernel kernel = choose_kernel(program, invocation);
  const Queue queue{device};
  const CommandArguments arguments{queue, kernel.signature(), given};
  for (const std::string& name : invocation.prints) arguments.check_is_output("--print", name);
  for (const auto& [name, path] : saves) arguments.check_is_output("--save", name, path);

  queue.print_to([&streams](std::string_view text) { streams.out << text; });
  queue.launch(kernel, range, arguments.list());
  queue.wait();
  for (const auto& [name, path] : saves) arguments.save(name, path);
  for (const std::string& name : invocation.prints) {
    const Elements elements = arguments.read(name);
    streams.out << name << " =";
    elements.print(streams.out);
    streams.out << '\n';
  }
}

}  // namespace koine::cli
