#pragma once

#include <cstdint>

namespace koine::detail {

/// This process's number among those of its job on this machine, as its launcher tells. It is 0
/// for one that no launcher started.
std::uint32_t local_rank();

}  // namespace koine::detail
