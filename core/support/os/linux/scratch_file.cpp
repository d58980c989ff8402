#include "support/os/scratch_file.hpp"

#include <sys/mman.h>

#include "support/os/posix/descriptor.hpp"

namespace koine::os {

ScratchFile::ScratchFile() {
  file_.reset(::fdopen(::memfd_create("koine", MFD_CLOEXEC), "r"));
  if (!file_) throw_errno("cannot make a scratch file");
  path_ = "/proc/self/fd/" + std::to_string(::fileno(file_.get()));
}

}  // namespace koine::os
