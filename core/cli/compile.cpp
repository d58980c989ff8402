// `koine compile`.

#include <ostream>
#include <set>

#include "cli/command.hpp"
#include "cli/outputs.hpp"
#include "cli/subcommands.hpp"
#include "cli/typed_header.hpp"
#include "support/formatted.hpp"
#include "support/os/files.hpp"
#include "support/os/paths.hpp"

namespace koine::cli {
namespace {

void check_outputs(const Invocation& invocation, const std::vector<std::string>& inputs) {
  std::set<std::filesystem::path> written;
  for (const std::string& output :
       {invocation.output, invocation.header, invocation.embedding, invocation.depfile}) {
    for (const std::string& input : inputs) check_is_not_source(output, input);
    const std::filesystem::path path = os::path_of(output);
    std::error_code absent;
    if (output.empty() || std::filesystem::is_character_file(path, absent)) continue;
    if (!written.insert(std::filesystem::weakly_canonical(std::filesystem::absolute(path))).second)
      throw UsageError{formatted("{} is named for two outputs", output)};
  }
}

std::string chosen_namespace(const Invocation& invocation) {
  const std::string& outer = invocation.outer_namespace;
  if (outer.empty()) return namespace_for(invocation.file);
  if (!is_namespace_name(outer)) {
    throw UsageError{formatted("--namespace {} is no name for a C++ namespace", outer)};
  }
  return outer + "::" + namespace_for(invocation.file);
}

}  // namespace

void compile_kernels(const Invocation& invocation, const Streams& streams) {
  if (invocation.targets.empty() && !invocation.keep_source) {
    throw UsageError{"compile needs a --target, such as cuda:sm_90, hip:gfx90a or opencl"};
  }
  const std::string name_space = chosen_namespace(invocation);
  const BuildOptions options = invocation.build_options();
  Binary binary = Binary::compile({Source::from_file(os::path_of(invocation.file))},
                                  invocation.targets, options, Keep::code_and_source);
  std::vector inputs{invocation.file};
  inputs.insert(inputs.end(), binary.info().includes.begin(), binary.info().includes.end());
  check_outputs(invocation, inputs);
  if (!invocation.keep_source) binary = binary.without_source();
  streams.err << binary.info().warnings;

  binary.save(os::path_of(invocation.output));
  if (!invocation.header.empty()) {
    os::replace_file(invocation.header, {typed_header(binary.info().signatures, name_space)});
  }
  if (!invocation.embedding.empty()) {
    os::replace_file(invocation.embedding, {embedding_source(binary, name_space)});
  }
  if (!invocation.depfile.empty()) {
    os::replace_file(invocation.depfile, {dependency_rule(invocation.output, inputs)});
  }
}

}  // namespace koine::cli
