#include "support/os/scratch_file.hpp"

#include <sys/mman.h>

#include <array>

#include "support/os/descriptor.hpp"

namespace koine::os {

ScratchFile::ScratchFile() : file_{fdopen(memfd_create("koine", MFD_CLOEXEC), "r"), std::fclose} {
  if (!file_) throw_errno("cannot make a scratch file");
}

std::string ScratchFile::path() const {
  return "/proc/self/fd/" + std::to_string(fileno(file_.get()));
}

std::string ScratchFile::read_more() {
  std::string text;
  std::array<char, 4096> block{};
  for (ssize_t size = 0; (size = read(fileno(file_.get()), block.data(), block.size())) != 0;) {
    if (size < 0) throw_errno("cannot read a scratch file");
    text.append(block.data(), static_cast<std::size_t>(size));
  }
  return text;
}

}  // namespace koine::os
