#include "runtime/api/local_rank.hpp"

#include <charconv>

#include "runtime/base/internals.hpp"
#include "support/environment.hpp"
#include "support/text.hpp"

namespace koine::detail {

std::uint32_t local_rank() {
  // Slurm is last: under an mpirun within a Slurm job, its number is that of mpirun's daemon.
  for (const char* variable : {"OMPI_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_RANK",
                               "MPI_LOCALRANKID", "PALS_LOCAL_RANKID", "SLURM_LOCALID"}) {
    const auto setting = environment(variable);
    if (!setting) continue;
    const std::string_view digits = trimmed(*setting);
    std::uint32_t rank = 0;
    const auto [end, failure] = std::from_chars(digits.data(), digits.data() + digits.size(), rank);
    if (failure != std::errc{} || end != digits.data() + digits.size()) {
      fail(Code::invalid_argument, "{} is '{}', which is no rank", variable, *setting);
    }
    return rank;
  }
  return 0;
}

}  // namespace koine::detail
