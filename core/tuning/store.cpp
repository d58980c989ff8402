#include "tuning/store.hpp"

#include <filesystem>
#include <koine/error.hpp>
#include <sstream>
#include <system_error>

#include "support/environment.hpp"
#include "support/formatted.hpp"
#include "support/hash.hpp"
#include "support/os/files.hpp"
#include "support/os/paths.hpp"

namespace koine {
namespace tuning {
namespace {

constexpr std::string_view store_magic = "koine-tuning";
constexpr int store_version = 1;

/// Not the cache, which may be emptied at any time. Empty if there is no such place.
std::string results_folder() {
  if (const auto folder = environment("KOINE_TUNING_DIR")) return *folder;
  const std::string data = os::user_data_folder();
  return data.empty() ? "" : data + "/koine/tuning";
}

std::string result_path(const Device& device, const Tunable& tunable) {
  std::string key;
  const auto add = [&](char kind, const std::string& text) {
    key += formatted("{}{}:{}", kind, text.size(), text);
  };
  add('b', device.info().backend);
  add('d', device.name());
  add('k', tunable.kernel);
  add('l', tunable.label);
  for (const std::string& word : tunable.options.words()) add('o', word);
  for (const Source& header : tunable.options.headers()) add('h', header.text);
  for (const Source& source : tunable.sources) add('s', source.text);
  return formatted("{}/{}.txt", results_folder(), content_hash(key));
}

Variant parse_result(const std::string& path, std::string_view text) {
  const auto refuse = [&](const std::string& why) {
    return Error{
        Error::Code::file,
        formatted("cannot use the tuning result {}: {}; tune the kernel again", path, why)};
  };
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  std::istringstream lines{std::string{text}};
  lines.imbue(std::locale::classic());
  std::string word;
  int version = 0;
  if (!(lines >> word >> version) || word != store_magic) throw refuse("it is not one");
  if (version != store_version)
    throw refuse(formatted("its format, {}, is a newer Koine's", version));

  Variant variant;
  while (lines >> word && word != "end") {
    if (word == "macro") {
      lines >> word;
      lines >> variant.macros[word];
    } else if (word == "local") {
      lines >> variant.local_size.emplace_back();
    } else if (double seconds = 0; word == "seconds" && lines >> seconds) {
      variant.time = std::chrono::duration<double>{seconds};
    } else if (word.starts_with('#')) {
      std::getline(lines, word);
    } else {
      throw refuse(formatted("'{}' has no meaning in it", word));
    }
  }
  if (!lines) throw refuse("it is damaged or cut short");
  return variant;
}

}  // namespace

void check_can_remember() {
  const std::string folder = results_folder();
  std::error_code failure;
  std::filesystem::create_directories(os::path_of(folder), failure);
  if (!failure) return;
  throw Error{Error::Code::file,
              formatted("cannot keep tuning results in '{}': {}; set KOINE_TUNING_DIR", folder,
                        failure.message())};
}

void remember(const Device& device, const Tunable& tunable, const Variant& variant) {
  std::string text =
      formatted("{} {}\n# {} on {}\n", store_magic, store_version, tunable.kernel, device.name());
  for (const auto& [name, value] : variant.macros) text += formatted("macro {} {}\n", name, value);
  for (const std::uint64_t size : variant.local_size) text += formatted("local {}\n", size);
  text += formatted("seconds {}\nend\n", variant.time.count());
  try {
    os::replace_file(result_path(device, tunable), {text});
  } catch (const std::system_error& error) {
    throw Error{Error::Code::file, formatted("cannot remember the best variant, '{}': {}",
                                             variant.flags(), error.what())};
  }
}

}  // namespace tuning

std::optional<Variant> remembered_variant(const Device& device, const Tunable& tunable) {
  const std::string path = tuning::result_path(device, tunable);
  if (os::file_identity(path).empty()) return {};
  try {
    return tuning::parse_result(path, os::read_file(path));
  } catch (const std::system_error& error) {
    throw Error{Error::Code::file, error.what()};
  }
}

}  // namespace koine
