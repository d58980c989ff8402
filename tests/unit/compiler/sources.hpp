#pragma once

#include <koine/koine.hpp>
#include <string>

#include "support/checks.hpp"

namespace koine::testing {

/// For the first back end of this build.
inline Translation translated(const std::string& text, const BuildOptions& options = {}) {
  return translate({{"user.cl", text}}, backend_names().front(), options);
}

/// Every back end must refuse the source, with all these words.
inline void check_refusal(const std::string& text, std::initializer_list<std::string_view> words,
                          const BuildOptions& options = {}) {
  for (const std::string& backend : backend_names()) {
    check_error(Error::Code::invalid_source, words,
                [&] { translate({{"user.cl", text}}, backend, options); });
  }
}

inline bool mentions(const std::string& text, std::string_view words) {
  return text.find(words) != std::string::npos;
}

inline std::string repeated(std::string_view text, std::size_t count) {
  std::string all;
  for (std::size_t i = 0; i < count; ++i) all += text;
  return all;
}

}  // namespace koine::testing
