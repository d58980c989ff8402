#include "support/kept_files.hpp"

#include <map>

namespace koine::kept {
namespace {

using TextsByName = std::map<std::string_view, std::string_view>;

TextsByName texts_by_name(const std::vector<Source>& files) {
  TextsByName texts;
  for (const Source& file : files) texts.try_emplace(file.name, file.text);
  return texts;
}

}  // namespace

bool is_note(std::string_view name) {
  return name.starts_with(identity_note) || name.starts_with(absence_note);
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

}  // namespace koine::kept
