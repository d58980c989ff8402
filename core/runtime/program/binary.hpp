#pragma once

// Making and reading .kbin files. Nothing here touches a device.

#include <koine/binary.hpp>
#include <memory>

#include "module/kbin.hpp"

namespace koine::detail {

struct BinaryState {
  std::string name;  ///< For messages.
  std::string bytes;
  kbin::Contents contents;
  BinaryInfo info;
};

/// `name` is the file that the bytes came from, if any.
std::shared_ptr<const BinaryState> parse_binary(
    std::string bytes, const std::string& name = "the precompiled kernels");

/// The units' code for each of the targets. With no target, they are only checked.
kbin::Contents precompile(const std::vector<Unit>& units, const std::vector<std::string>& targets,
                          Keep keep);

}  // namespace koine::detail
