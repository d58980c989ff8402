#pragma once

// `KOINE_CHECK=races`, under which every kernel runs on Oclgrind and is watched for data races.

#include <cstdint>
#include <koine/detail/handle.hpp>

namespace koine {

/// The variable is read once, by this call or when a device is first looked for.
KOINE_API bool is_checking_races();

/// How many errors the check has printed for the launches that have ended. It throws none, but
/// after any an exit status of 0 becomes 1.
KOINE_API std::uint64_t races_found();

}  // namespace koine
