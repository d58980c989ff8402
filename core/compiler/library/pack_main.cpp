// koine-pack-library OUTPUT [-IFOLDER]... LAYER=FILE...
// Runs while Koine is built: reads the built-in library and the intrinsics, and writes the archive.

#include <cstdlib>
#include <deque>
#include <iostream>
#include <map>
#include <span>

#include "compiler/frontend/frontend.hpp"
#include "compiler/library/archive.hpp"
#include "compiler/library/tree_codec.hpp"
#include "compiler/limits.hpp"
#include "support/os/files.hpp"
#include "support/os/paths.hpp"
#include "support/os/program.hpp"

namespace koine::compiler {
namespace {

class Packer {
 public:
  void add(std::string_view layer, LibraryFunction& source) {
    constexpr std::string_view expression = "expression:";
    constexpr std::string_view body = "body:";
    ir::Function& function = *source.function;
    ArchiveEntry entry;
    for (const std::string& annotation : source.annotations) {
      entry.is_standard |= annotation == "standard";
      entry.is_predicate |= annotation == "predicate";
      if (annotation.starts_with(expression))
        entry.spelling = keep(annotation.substr(expression.size()));
      if (annotation.starts_with(body)) function.verbatim_body = annotation.substr(body.size());
    }
    std::vector<const ir::Type*> parameters;
    parameters.reserve(function.parameters.size());
    for (const ir::Variable* parameter : function.parameters) parameters.push_back(parameter->type);
    entry.key = keep(signature_key(layer, function.name, parameters) + spaces_key(parameters));
    if (source.is_defined || !entry.spelling.empty() || !function.verbatim_body.empty()) {
      entry.function = keep(encode_function(function));
    }

    // A header's functions come once for each file that includes it.
    ArchiveEntry& first = entries_[entry.key];
    if (first.function.empty()) {
      first = entry;
    } else if (!entry.function.empty() &&
               (first.function != entry.function || first.spelling != entry.spelling)) {
      throw Refusal{Refusal::Cause::source, std::string{entry.key} + " is defined twice"};
    }
  }

  std::string archive() const {
    std::vector<ArchiveEntry> all;
    all.reserve(entries_.size());
    for (const auto& [key, entry] : entries_) all.push_back(entry);
    return pack_archive(std::move(all));
  }

 private:
  std::string_view keep(std::string text) { return texts_.emplace_back(std::move(text)); }

  std::deque<std::string> texts_;
  std::map<std::string_view, ArchiveEntry> entries_;
};

void pack(const std::string& output, std::span<const std::string> inputs) {
  Packer packer;
  std::vector<std::string> include_folders;
  for (const std::string& input : inputs) {
    if (input.starts_with("-I")) {
      include_folders.push_back(input.substr(2));
      continue;
    }
    const std::size_t equals = input.find('=');
    // With its drive, or Clang on Windows would not take it for absolute.
    const std::string file = os::text_of(absolute(os::path_of(input.substr(equals + 1))));
    ir::Program program;
    for (LibraryFunction& function : parse_library(file, include_folders, program)) {
      packer.add(input.substr(0, equals), function);
    }
  }
  os::replace_file(output, {packer.archive()});
}

}  // namespace

void limits::abandon(const Refusal& refusal) {
  std::cerr << refusal.what() << '\n';
  std::_Exit(EXIT_FAILURE);
}

}  // namespace koine::compiler

int main(int argc, char** argv) {
  try {
    const std::vector<std::string> words = koine::os::arguments_of(argc, argv);
    koine::compiler::pack(words.at(0), std::span{words}.subspan(1));
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
  }
}
