#include "support/os/shared_library.hpp"

#include <algorithm>

#include "support/environment.hpp"
#include "support/formatted.hpp"
#include "support/text.hpp"

namespace koine::os {

SharedLibrary::SharedLibrary(const char* override_variable, const std::vector<std::string>& names)
    : variable_{override_variable} {
  const auto chosen = environment(override_variable);
  for (const std::string& name : chosen ? std::vector{*chosen} : names) {
    try_to_open(name);
    if (handle_ != nullptr) return;
  }
}

std::string SharedLibrary::explain_absence(const std::string& what) const {
  std::string text = formatted("{} could not be opened ({} names its file):", what, variable_);
  if (!missing_.empty()) text += "\n  not found: " + joined(missing_, ", ");
  for (const std::string& failure : failures_) {
    const auto is_about = [&](const std::string& name) { return failure.starts_with(name + ':'); };
    if (std::ranges::none_of(missing_, is_about)) text += "\n  " + failure;
  }
  return text;
}

}  // namespace koine::os
