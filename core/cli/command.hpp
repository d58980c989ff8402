#pragma once

#include <iosfwd>
#include <stdexcept>
#include <string>
#include <vector>

namespace koine::cli {

/// The `koine` command, given the words after its name. Results go to `out` and all else to `err`.
/// Gives the exit status: 0 success; 1 the kernel, data or device failed; 2 wrong usage.
int run_command(std::vector<std::string> words, std::ostream& out, std::ostream& err);

/// The command line is wrong.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A data file is wrong.
class DataError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace koine::cli
