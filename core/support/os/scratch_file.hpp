#pragma once

#include <cstdio>
#include <memory>
#include <string>

namespace koine::os {

/// A file that a library in this process writes by name, and that on Linux leaves nothing behind.
/// Failures throw `std::system_error`.
class ScratchFile {
 public:
  ScratchFile();

  const std::string& path() const { return path_; }
  /// What has been written since the last call.
  std::string read_more();

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
  std::string path_;
};

}  // namespace koine::os
