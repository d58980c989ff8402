#pragma once

#include <cstdint>
#include <map>

#include "compiler/ir/program.hpp"
#include "compiler/target.hpp"

namespace koine::compiler {

/// The local memory that one kernel's ambient pointers stand for.
class LocalLayout {
 public:
  struct Storage {
    ir::Variable variable;
    std::uint64_t offset = 0;  ///< In the dynamic block, if it lies there.
  };

  LocalLayout(ir::Program& program, const ir::Function& kernel, const Target& target);

  /// Null if the ambient variable is no pointer to local memory.
  const Storage* storage_for(const ir::Variable* ambient) const;
  std::uint64_t size() const { return size_; }
  /// It is too large to be declared.
  bool is_dynamic() const { return is_dynamic_; }
  /// The largest group for which there is scratch; 0 if that sets no limit.
  std::uint32_t largest_group() const { return largest_group_; }

 private:
  std::map<const ir::Variable*, Storage> storage_;
  std::uint64_t size_ = 0;
  bool is_dynamic_ = false;
  std::uint32_t largest_group_ = 0;
};

}  // namespace koine::compiler
