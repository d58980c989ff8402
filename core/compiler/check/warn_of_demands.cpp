#include "compiler/check/portability.hpp"
#include "compiler/ir/walk.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {
namespace {

constexpr std::uint64_t portable_group_size = 1024;
constexpr std::uint64_t portable_local_size = 32 << 10;

void warn_of_group_size(ir::SourceMap& source, const ir::Function& kernel) {
  if (!kernel.required_group_size) return;
  const auto [x, y, z] = *kernel.required_group_size;
  const std::uint64_t plane = std::uint64_t{x} * y;
  if (plane > portable_group_size || plane * z > portable_group_size) {
    source.warn(kernel.where,
                formatted("'{}' requires a group size of {} x {} x {}, but NVIDIA's and AMD's GPUs "
                          "give {} work-items at most [-Wportability]",
                          kernel.name, x, y, z, portable_group_size));
  }
}

/// <koine/matrix_block.h> makes its stage larger than this only for targets that have the room.
std::uint64_t portable_size_of(const ir::Type& type) {
  constexpr std::uint64_t portable_stage_size = 30 << 10;
  const bool is_stage = type.is_record() && type.record->name == "matrix_stage" &&
                        type.record->fields.size() == 1 &&
                        type.record->fields[0].name == "koine_chunks";
  return is_stage ? std::min(type.size(), portable_stage_size) : type.size();
}

void warn_of_local_size(ir::SourceMap& source, ir::Function& kernel) {
  std::uint64_t size = 0;
  const ir::Variable* largest = nullptr;
  ir::for_each_variable(kernel, [&](ir::Variable*& variable) {
    if (variable->qualifiers.space != ir::Space::local) return;
    size += portable_size_of(*variable->type);
    if (largest == nullptr || variable->type->size() > largest->type->size()) largest = variable;
  });
  if (size <= portable_local_size) return;
  source.warn(largest->where,
              formatted("'{}' declares {} bytes of local memory, but only {} are certain: NVIDIA's "
                        "OpenCL gives 48 KiB, and AMD's GPUs 64 KiB [-Wportability]",
                        kernel.name, size, portable_local_size));
}

}  // namespace

void warn_of_demands(ir::Program& program) {
  for (ir::Function* kernel : program.kernels) {
    warn_of_group_size(*program.source_map, *kernel);
    warn_of_local_size(*program.source_map, *kernel);
  }
}

}  // namespace koine::compiler
