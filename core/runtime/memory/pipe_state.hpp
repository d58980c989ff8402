#pragma once

#include "runtime/memory/resource.hpp"

namespace koine::detail {

/// A `module::PipeHeader`, then the packets.
class PipeState : public Resource {
 public:
  PipeState(Slice slice, std::uint64_t packet_size)
      : Resource{std::move(slice)}, packet_size_{packet_size} {}

  std::uint64_t packet_size() const { return packet_size_; }

 private:
  std::uint64_t packet_size_;
};

}  // namespace koine::detail
