#pragma once

#include <cstdio>
#include <memory>
#include <string>

namespace koine::os {

/// A file that a library in this process writes by name, and that leaves nothing behind. Failures
/// throw `std::system_error`.
class ScratchFile {
 public:
  ScratchFile();

  std::string path() const;
  /// What has been written since the last call.
  std::string read_more();

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

}  // namespace koine::os
