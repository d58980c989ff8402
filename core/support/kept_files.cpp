#include "support/kept_files.hpp"

#include <map>

#include "support/formatted.hpp"

namespace koine::kept {
namespace {

using TextsByName = std::map<std::string_view, std::string_view>;

TextsByName texts_by_name(const std::vector<Source>& files) {
  TextsByName texts;
  for (const Source& file : files) texts.try_emplace(file.name, file.text);
  return texts;
}

std::string prefix_of_unit(std::size_t unit) { return formatted("{}{}>", unit_note, unit); }

}  // namespace

bool is_note(std::string_view name) {
  return name.starts_with(identity_note) || name.starts_with(absence_note) ||
         name.starts_with(unit_note);
}

std::vector<Source> with_identities(std::vector<Source> files) {
  const TextsByName texts = texts_by_name(files);
  TextsByName first_paths;
  std::vector<Source> notes;
  for (const auto& [path, bytes] : files) {
    if (is_note(path)) continue;
    const auto [first, is_new] = first_paths.try_emplace(bytes, path);
    const std::string note = std::string{identity_note} + path;
    if (!is_new && !texts.contains(note)) notes.push_back({note, std::string{first->second}});
  }
  files.insert(files.end(), notes.begin(), notes.end());
  return files;
}

void add_files_of_unit(std::size_t unit, const std::vector<Source>& files, bool may_share,
                       std::vector<Source>& all) {
  const std::string prefix = prefix_of_unit(unit);
  const TextsByName known = texts_by_name(all);
  std::vector<Source> added{{prefix, ""}};
  for (const auto& [name, text] : files) {
    added.front().text += name + '\0';
    const auto same_name = known.find(name);
    if (!may_share || (same_name != known.end() && same_name->second != text)) {
      added.push_back({prefix + name, text});
    } else if (same_name == known.end()) {
      added.push_back({name, text});
    }
  }
  all.insert(all.end(), added.begin(), added.end());
}

std::vector<Source> files_of_unit(std::size_t unit, const std::vector<Source>& all) {
  const std::string prefix = prefix_of_unit(unit);
  const TextsByName texts = texts_by_name(all);
  std::vector<Source> files;
  if (!texts.contains(prefix)) {
    for (const Source& file : all) {
      if (!file.name.starts_with(unit_note)) files.push_back(file);
    }
    return with_identities(std::move(files));
  }
  for (std::string_view names = texts.at(prefix); !names.empty();) {
    const std::string name{names.substr(0, names.find('\0'))};
    names.remove_prefix(std::min(name.size() + 1, names.size()));
    const auto found = texts.find(texts.contains(prefix + name) ? prefix + name : name);
    if (found != texts.end()) files.push_back({name, std::string{found->second}});
  }
  return files;
}

}  // namespace koine::kept
