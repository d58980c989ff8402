#include "support/os/scratch_file.hpp"

#include <array>
#include <cerrno>
#include <system_error>

namespace koine::os {

std::string ScratchFile::read_more() {
  std::string text;
  std::array<char, 4096> block{};
  // Makes it forget that it has been at the end.
  std::fseek(file_.get(), 0, SEEK_CUR);
  while (const std::size_t size = std::fread(block.data(), 1, block.size(), file_.get())) {
    text.append(block.data(), size);
  }
  if (std::ferror(file_.get()) != 0) {
    throw std::system_error{errno, std::generic_category(), "cannot read a scratch file"};
  }
  return text;
}

}  // namespace koine::os
