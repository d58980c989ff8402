// `Koine object 1`, frozen. A count is decimal digits and a colon, text is its length as a count
// and its bytes, and a list is a count and its items.

#include <charconv>
#include <utility>

#include "module/version1.hpp"
#include "support/hash.hpp"
#include "support/kept_files.hpp"

namespace koine::kbin::version1 {
namespace {

class ObjectReader {
 public:
  explicit ObjectReader(std::string_view bytes) : rest_{bytes} {}

  Contents contents() {
    if (const std::string hash = text(); hash != content_hash(rest_)) {
      throw module::Malformed{"its checksum is wrong"};
    }
    using enum BinaryInfo::Kind;
    Contents contents{.producer = "0.1.0"};
    contents.kind = text() == "library" ? library : object;
    for (std::size_t left = count(); left > 0; --left) {
      KeptUnit& unit = contents.units.emplace_back();
      unit.sources = sources();
      unit.files = kept::with_identities(sources());
      unit.headers = sources();
      for (std::size_t words = count(); words > 0; --words) unit.options.push_back(text());
    }
    return contents;
  }

 private:
  /// It is never more than the bytes that are left.
  std::size_t count() {
    std::size_t value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    rest_.remove_prefix(end - rest_.data());
    if (error != std::errc{} || !rest_.starts_with(':') || value >= rest_.size()) {
      throw module::Malformed{"a count is wrong, or the data is cut short"};
    }
    rest_.remove_prefix(1);
    return value;
  }

  std::string text() {
    const std::size_t size = count();
    return std::string{std::exchange(rest_, rest_.substr(size)).substr(0, size)};
  }

  std::vector<Source> sources() {
    std::vector<Source> list;
    for (std::size_t left = count(); left > 0; --left) list.push_back({text(), text()});
    return list;
  }

  std::string_view rest_;
};

}  // namespace

Contents read_object(std::string_view bytes) {
  return ObjectReader{bytes.substr(object_magic.size())}.contents();
}

}  // namespace koine::kbin::version1
