// `koine inspect`.

#include <nlohmann/json.hpp>
#include <ostream>

#include "cli/subcommands.hpp"
#include "support/formatted.hpp"
#include "support/os/paths.hpp"
#include "support/text.hpp"

namespace koine::cli {
namespace {

std::string declared_parameter(const Parameter& parameter) {
  using enum Parameter::Kind;
  std::string text;
  if (parameter.kind == global_pointer) text = parameter.is_const ? "global const " : "global ";
  if (parameter.kind == constant_pointer) text = "constant ";
  if (parameter.kind == local_pointer) text = "local ";
  if (parameter.kind == image || parameter.kind == pipe) {
    text = !parameter.is_written ? "read_only " : parameter.is_read ? "read_write " : "write_only ";
  }
  if (parameter.kind == pipe) text += "pipe ";
  return formatted("{}{} {}", text, parameter.spelling, parameter.name);
}

std::string binary_as_json(const BinaryInfo& info) {
  using Tree = nlohmann::ordered_json;
  Tree kernels = Tree::array();
  for (const Signature& signature : info.signatures) {
    Tree parameters = Tree::array();
    for (const Parameter& parameter : signature.parameters) {
      parameters.push_back(
          {{"name", parameter.name}, {"declaration", declared_parameter(parameter)}});
    }
    kernels.push_back({{"name", signature.name},
                       {"attributes", signature.attributes},
                       {"parameters", parameters}});
  }
  Tree codes = Tree::array();
  for (const auto& [target, format, size, needs_fp64, driver] : info.codes) {
    codes.push_back({{"target", target},
                     {"format", format},
                     {"size", size},
                     {"needs_fp64", needs_fp64},
                     {"driver", driver}});
  }
  const Tree all{{"format_version", info.format_version},
                 {"producer", info.producer},
                 {"options", info.options},
                 {"kernels", kernels},
                 {"codes", codes},
                 {"sources", info.sources},
                 {"includes", info.includes}};
  return all.dump(2, ' ', false, Tree::error_handler_t::replace) + '\n';
}

std::string binary_as_text(const BinaryInfo& info) {
  std::string text =
      formatted("format version {}, compiled by Koine {}\n", info.format_version, info.producer);
  if (!info.options.empty()) text += formatted("options: {}\n", joined(info.options, " "));
  text += "kernels:\n";
  for (const Signature& signature : info.signatures) {
    text += formatted("  {}({}){}{}\n", signature.name,
                      joined(signature.parameters, ", ", declared_parameter),
                      signature.attributes.empty() ? "" : " ", signature.attributes);
  }
  text += info.codes.empty() ? "code: none\n" : "code:\n";
  for (const auto& [target, format, size, needs_fp64, driver] : info.codes) {
    text +=
        formatted("  {:<17} {:<16} {:>10}{}{}\n", target, format, spelled_bytes(size),
                  needs_fp64 ? "" : "  needs no double", driver.empty() ? "" : "  for " + driver);
  }
  text += info.sources.empty() ? "source: not kept\n" : "source:\n";
  for (const auto* names : {&info.sources, &info.includes}) {
    for (const std::string& name : *names) text += formatted("  {}\n", name);
  }
  return text;
}

}  // namespace

void inspect_binary(const Invocation& invocation, const Streams& streams) {
  const Binary binary = Binary::from_file(os::path_of(invocation.file));
  streams.out << (invocation.json ? binary_as_json : binary_as_text)(binary.info());
}

}  // namespace koine::cli
