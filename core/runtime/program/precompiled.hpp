#pragma once

// Programs from binaries, and binaries from programs.

#include <variant>

#include "runtime/program/binary.hpp"
#include "runtime/program/program_state.hpp"

namespace koine::detail {

/// Why none of a binary's code will do.
struct Unsuited {
  std::string obstacle;
  std::string cure;  ///< Completes "Compile it ...".
};

/// Loads the binary's best code for the device and the options. It never builds the source.
std::variant<std::shared_ptr<ProgramState>, Unsuited> load_precompiled(
    DeviceState& device, const std::shared_ptr<const BinaryState>& binary,
    const BuildOptions& options);

/// Builds whatever the program has not yet needed.
kbin::Contents contents_of(ProgramState& program, Keep keep);

}  // namespace koine::detail
