#include "runtime/program/origin.hpp"

#include <algorithm>

#include "runtime/internals.hpp"
#include "support/hash.hpp"

namespace koine::detail {
namespace {

std::vector<Source> sources_of(const std::vector<module::Text>& texts) {
  std::vector<Source> sources;
  sources.reserve(texts.size());
  for (const module::Text& text : texts) sources.push_back({text.name, text.bytes});
  return sources;
}

/// The name after `-D` or `-U`; empty for any other option.
std::string_view macro_in(std::string_view word) {
  if (!word.starts_with("-D") && !word.starts_with("-U")) return {};
  return word.substr(0, word.find('=')).substr(2);
}

}  // namespace

std::vector<std::string> deciding_options(const std::vector<std::string>& words) {
  std::vector<std::string> options;
  for (std::size_t i = 0; i < words.size(); ++i) {
    std::string word = words[i];
    if ((word == "-D" || word == "-U" || word == "-I") && i + 1 < words.size()) word += words[++i];
    if (!word.starts_with("-I")) options.push_back(std::move(word));
  }
  return options;
}

kbin::Contents contents_for(const module::Request& request) {
  kbin::Contents contents{.producer = std::string{version()}};
  for (const auto& [sources, headers, options, files] : request.units) {
    contents.units.push_back({sources_of(sources), sources_of(headers), options});
    for (Source& file : files ? sources_of(*files) : std::vector<Source>{}) {
      if (std::ranges::count(contents.includes, file.name, &Source::name) == 0)
        contents.includes.push_back(std::move(file));
    }
    for (std::string& word : deciding_options(options)) {
      // Of a macro's definitions, the last one counts.
      std::erase_if(contents.options, [&](const std::string& earlier) {
        return earlier == word || (!macro_in(word).empty() && macro_in(earlier) == macro_in(word));
      });
      contents.options.push_back(std::move(word));
    }
  }
  return contents;
}

void keep_includes(const module::Module& module, std::vector<Source>& includes) {
  for (const auto& [kind, path, identity] : module.dependencies) {
    if (kind != module::Dependency::Kind::contents ||
        std::ranges::count(includes, path, &Source::name) > 0) {
      continue;
    }
    includes.push_back(Source::from_file(path));
    if (content_hash(includes.back().text) != identity) {
      fail(Code::file, "cannot keep the program's source: {} has changed since it was built", path);
    }
  }
}

std::vector<Signature> signatures_in(const module::Module& module) {
  std::vector<Signature> signatures;
  signatures.reserve(module.kernels.size());
  for (const module::Kernel& kernel : module.kernels) signatures.push_back(kernel.signature);
  return signatures;
}

}  // namespace koine::detail
