#include "support/os/scratch_file.hpp"

#include <cerrno>
#include <random>

#include "support/formatted.hpp"
#include "support/os/files.hpp"
#include "support/os/windows/win32.hpp"

namespace koine::os {

// A file that deletes itself could not be opened by a library's `fopen`. So this one stays
// in the folder for temporary files.
ScratchFile::ScratchFile()
    : path_{formatted("{}koine-{:08x}.log", temporary_folder(), std::random_device{}())} {
  file_.reset(::_wfopen(long_path(path_).c_str(), L"w+bN"));
  if (!file_) throw std::system_error{errno, std::generic_category(), "cannot make " + path_};
}

}  // namespace koine::os
