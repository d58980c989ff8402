#include "object_file.hpp"

#include <charconv>

#include "support/hash.hpp"
#include "support/kept_files.hpp"

namespace koine::icd {
namespace {

constexpr std::string_view object_magic = "Koine object 1\n";

void put_count(std::string& text, std::size_t count) { text += std::to_string(count) + ':'; }

void put_string(std::string& text, std::string_view bytes) {
  put_count(text, bytes.size());
  text += bytes;
}

void put_sources(std::string& text, const std::vector<Source>& sources) {
  put_count(text, sources.size());
  for (const Source& source : sources) {
    put_string(text, source.name);
    put_string(text, source.text);
  }
}

/// After its first failure it gives zeros and empty strings.
struct ObjectReader {
  std::string_view rest;
  bool has_failed = false;

  std::size_t count() {
    std::size_t value = 0;
    const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), value);
    rest.remove_prefix(end - rest.data());
    has_failed |= error != std::errc{} || !rest.starts_with(':') || value >= rest.size();
    if (has_failed) return 0;
    rest.remove_prefix(1);
    return value;
  }

  std::string string() {
    const std::size_t size = count();
    return std::string{std::exchange(rest, rest.substr(size)).substr(0, size)};
  }

  std::vector<Source> sources() {
    std::vector<Source> list;
    for (std::size_t left = count(); left > 0 && !has_failed; --left) {
      list.push_back({string(), string()});
    }
    return list;
  }
};

}  // namespace

std::vector<std::byte> ObjectFile::encode() const {
  std::string body;
  put_string(body, is_library ? "library" : "object");
  put_count(body, units.size());
  for (const Unit& unit : units) {
    put_sources(body, unit.sources);
    put_sources(body, unit.files.value());
    put_sources(body, unit.options.headers());
    put_count(body, unit.options.words().size());
    for (const std::string& word : unit.options.words()) put_string(body, word);
  }
  std::string text{object_magic};
  put_string(text, content_hash(body));
  text += body;
  const auto bytes = std::as_bytes(std::span{text});
  return {bytes.begin(), bytes.end()};
}

std::optional<ObjectFile> ObjectFile::decode(std::span<const std::byte> bytes) {
  const std::string_view text{reinterpret_cast<const char*>(bytes.data()), bytes.size()};
  if (!text.starts_with(object_magic)) return std::nullopt;
  ObjectReader reader{text.substr(object_magic.size())};
  if (const std::string hash = reader.string(); hash != content_hash(reader.rest))
    return std::nullopt;
  ObjectFile file{reader.string() == "library"};
  for (std::size_t left = reader.count(); left > 0 && !reader.has_failed; --left) {
    Unit& unit = file.units.emplace_back(
        Unit{reader.sources(), {}, kept::with_identities(reader.sources())});
    for (Source& header : reader.sources()) {
      unit.options.header(std::move(header.name), std::move(header.text));
    }
    for (std::size_t words = reader.count(); words > 0 && !reader.has_failed; --words) {
      unit.options.add(reader.string());
    }
  }
  if (reader.has_failed || file.units.empty()) return std::nullopt;
  return file;
}

}  // namespace koine::icd
