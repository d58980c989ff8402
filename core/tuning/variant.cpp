#include <koine/tuning.hpp>

#include "support/formatted.hpp"
#include "support/text.hpp"

namespace koine {

BuildOptions Variant::applied_to(BuildOptions options) const {
  for (const auto& [name, value] : macros) options.define(name, value);
  return options;
}

Range Variant::applied_to(const Range& range) const {
  return local_size.empty() ? range : range.local(local_size);
}

std::string Variant::flags() const {
  std::vector<std::string> words;
  words.reserve(macros.size() + 1);
  for (const auto& [name, value] : macros) words.push_back(formatted("-D{}={}", name, value));
  if (!local_size.empty()) {
    words.push_back("--local " + joined(local_size, ",",
                                        [](std::uint64_t size) { return std::to_string(size); }));
  }
  return joined(words, " ");
}

}  // namespace koine
