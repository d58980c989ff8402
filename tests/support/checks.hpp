#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <functional>
#include <initializer_list>
#include <koine/error.hpp>
#include <numeric>
#include <string>
#include <string_view>
#include <vector>

namespace koine::testing {

/// Fails the test unless `action` throws an `Error` with this code and all these words.
void check_error(Error::Code code, std::initializer_list<std::string_view> words,
                 const std::function<void()>& action);

/// The same for an `Error` with this reason, which must have this code.
void check_reason(Error::Reason reason, Error::Code code, const std::function<void()>& action);

/// `first`, `first + 1`...
template <class T>
std::vector<T> counting(std::size_t count, T first = 0) {
  std::vector<T> values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

/// A new empty folder, removed with its contents at the end of the scope.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::string& path() const { return path_; }
  /// Makes the file, and the folders it is in; gives its path.
  std::string write(const std::string& name, std::string_view bytes) const;

 private:
  std::string path_;
};

}  // namespace koine::testing

/// A failed comparison shows the first elements of a vector.
template <class T>
struct doctest::StringMaker<std::vector<T>> {
  static String convert(const std::vector<T>& values) {
    constexpr std::size_t most = 48;
    String text = "{";
    for (std::size_t i = 0; i < std::min(values.size(), most); ++i) {
      text += (i == 0 ? "" : ", ") + toString(values[i]);
    }
    return text + (values.size() > most ? ", ...}" : "}");
  }
};
