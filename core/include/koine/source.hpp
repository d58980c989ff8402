#pragma once

// What a program is built from.

#include <concepts>
#include <filesystem>
#include <koine/detail/handle.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace koine {

/// OpenCL C text, or C++ for OpenCL if its name ends in `.clcpp`. Diagnostics use its name, and
/// quoted includes are looked for beside that.
struct KOINE_API Source {
  std::string name;
  std::string text;

  static Source from_file(const std::filesystem::path& path);
};

class KOINE_API BuildOptions {
 public:
  BuildOptions() = default;

  /// Options as `clBuildProgram` takes them: `-DN=4 -I "my headers" -cl-std=CL2.0`.
  BuildOptions(std::string_view text);
  BuildOptions(const std::string& text) : BuildOptions{std::string_view{text}} {}
  BuildOptions(const char* text) : BuildOptions{std::string_view{text}} {}

  /// One option, spaces and quotes and all.
  BuildOptions& add(std::string word);

  BuildOptions& define(std::string_view name, std::string_view value = "1");
  template <std::integral Integer>
  BuildOptions& define(std::string_view name, Integer value) {
    return define(name, std::to_string(value));
  }
  /// As a literal of the same type and exactly the same value.
  BuildOptions& define(std::string_view name, float value);
  BuildOptions& define(std::string_view name, double value);

  BuildOptions& include(const std::filesystem::path& folder);

  /// Builds this instance of a kernel template with the program, as in `instance("axpy<double>")`.
  BuildOptions& instance(std::string_view name);

  /// A header that `#include` finds before any file.
  BuildOptions& header(std::string name, std::string text);

  const std::vector<std::string>& words() const { return words_; }
  const std::vector<Source>& headers() const { return headers_; }

 private:
  std::vector<std::string> words_;
  std::vector<Source> headers_;
};

/// Sources that are read in order as one text, with macros, types and `static` names of their own.
struct Unit {
  std::vector<Source> sources;
  BuildOptions options{};
  /// If set, these stand in for the disk, each named by the path that `#include` reads it by.
  /// `check_unit` may add notes whose names begin with `<`, such as which paths were one file.
  std::optional<std::vector<Source>> files{};
};

}  // namespace koine
