#pragma once

#include <koine/tuning.hpp>
#include <variant>

#include "support/difference.hpp"

namespace koine::tuning {

/// The memory that a kernel can write: as it was, and as its first variant left it.
class Outputs {
 public:
  Outputs(const Queue& queue, const Signature& signature, const std::vector<Argument>& arguments);

  void restore() const;

  /// How the memory differs from what it held at the first call; empty if it does not.
  std::string difference(const Tolerance& tolerance);

 private:
  using Shared = std::span<std::byte>;
  using Memory = std::variant<Buffer<std::byte>, Image, Shared>;

  struct Output {
    std::string name;
    ElementLayout layout;
    Memory memory;
    Buffer<std::byte> original;
    std::optional<std::vector<std::byte>> first_result;
  };

  std::vector<std::byte> read(const Memory& memory) const;

  Queue queue_;
  std::vector<Output> outputs_;
};

}  // namespace koine::tuning
