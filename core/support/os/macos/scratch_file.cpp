#include "support/os/scratch_file.hpp"

#include <system_error>

namespace koine::os {

// A file that is opened through /dev/fd shares its position there, and one with a name would be
// left behind. Only Oclgrind needs it.
ScratchFile::ScratchFile() {
  throw std::system_error{std::make_error_code(std::errc::not_supported),
                          "cannot make a scratch file on macOS"};
}

}  // namespace koine::os
