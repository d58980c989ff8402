#pragma once

#include <koine/tuning.hpp>

namespace koine::tuning {

/// The buffers that a kernel can write: as they were, and as its first variant left them.
class Outputs {
 public:
  Outputs(const Queue& queue, const Signature& signature, const std::vector<Argument>& arguments);

  void restore() const;

  /// How the buffers differ from what they held at the first call; empty if they do not.
  std::string difference(double tolerance);

 private:
  struct Output {
    std::string name;
    Type element;
    Buffer<std::byte> buffer;
    Buffer<std::byte> original;
    std::optional<std::vector<std::byte>> first_result;
  };

  Queue queue_;
  std::vector<Output> outputs_;
};

}  // namespace koine::tuning
