#include "runtime/program/origin.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "runtime/base/internals.hpp"
#include "runtime/program/request.hpp"
#include "support/hash.hpp"
#include "support/kept_files.hpp"
#include "support/os/files.hpp"
#include "support/os/paths.hpp"

namespace koine::detail {
namespace {

/// The name after `-D` or `-U`; empty for any other option.
std::string_view macro_in(std::string_view word) {
  if (!word.starts_with("-D") && !word.starts_with("-U")) return {};
  return word.substr(0, word.find('=')).substr(2);
}

/// Of a repeated word, or of a macro's definitions, the last one counts.
std::vector<std::string> without_overridden(const std::vector<std::string>& words) {
  std::set<std::pair<bool, std::string_view>> seen;
  std::vector<std::string> last;
  for (std::size_t i = words.size(); i-- > 0;) {
    const std::string_view macro = macro_in(words[i]);
    if (seen.emplace(macro.empty(), macro.empty() ? std::string_view{words[i]} : macro).second)
      last.push_back(words[i]);
  }
  return {last.rbegin(), last.rend()};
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

kbin::Contents contents_for(std::vector<Unit> units) {
  kbin::Contents contents{.producer = std::string{version()}};
  for (auto& [sources, options, files] : units) {
    contents.units.push_back(
        {std::move(sources), options.headers(), options.words(), std::move(files)});
    std::ranges::move(deciding_options(options.words()), std::back_inserter(contents.options));
  }
  contents.options = without_overridden(contents.options);
  return contents;
}

std::vector<Unit> units_in(const kbin::Contents& contents, const BuildOptions& more) {
  const std::vector<Source> includes = kept::with_identities(contents.includes);
  std::vector<Unit> units;
  units.reserve(contents.units.size());
  for (const auto& [sources, headers, words, files] : contents.units) {
    units.push_back({sources, options_of(words, headers, more), files ? *files : includes});
  }
  return units;
}

void keep_includes(const module::Module& module, std::vector<Source>& includes) {
  using Kind = module::Dependency::Kind;
  const auto as_it_seems = [](const std::string& path) {
    return os::text_of(os::path_of(path).lexically_normal());
  };
  std::set<std::string> names;
  std::set<std::string> seeming_paths;
  // By the hash of their bytes, then by the file's identity.
  std::map<std::string, std::map<std::string, std::string>> first_paths;
  const auto note_path = [&](const std::string& path, const std::string& hash) {
    seeming_paths.insert(as_it_seems(path));
    return first_paths[hash].try_emplace(os::file_identity(path), path).first->second;
  };
  for (const auto& [name, text] : includes) {
    names.insert(name);
    if (!kept::is_note(name)) note_path(name, content_hash(text));
  }

  std::vector<module::Dependency> dependencies = module.dependencies;
  for (auto& found : dependencies) found.path = os::portable_text_of(os::path_of(found.path));
  for (const auto& [kind, path, hash] : dependencies) {
    if (kind != Kind::contents || !names.insert(path).second) continue;
    includes.push_back(Source::from_file(os::path_of(path)));
    if (content_hash(includes.back().text) != hash) {
      fail(Code::file, "cannot keep the program's source: {} has changed since it was built", path);
    }
    const bool has_twin = first_paths.contains(hash);
    const std::string first = note_path(path, hash);
    if (has_twin) includes.push_back({std::string{kept::identity_note} + path, first});
  }
  for (const auto& [kind, path, identity] : dependencies) {
    const std::string note = std::string{kept::absence_note} + path;
    if ((kind == Kind::absent || kind == Kind::folder) && !names.contains(path) &&
        seeming_paths.contains(as_it_seems(path)) && names.insert(note).second) {
      includes.push_back({note, ""});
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
