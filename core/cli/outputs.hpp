#pragma once

#include <filesystem>
#include <string>

#include "cli/command.hpp"
#include "support/formatted.hpp"
#include "support/os/paths.hpp"

namespace koine::cli {

[[noreturn]] inline void refuse_to_overwrite(const std::string& source) {
  throw UsageError{formatted("{} is a source: name another file to write", source)};
}

inline void check_is_not_source(const std::string& output, const std::string& source) {
  std::error_code absent;
  if (std::filesystem::equivalent(os::path_of(output), os::path_of(source), absent))
    refuse_to_overwrite(output);
}

}  // namespace koine::cli
