#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "runtime/launch/launch.hpp"

namespace koine::detail {

/// Passes on what one queue's kernels print.
class Printer {
 public:
  using Receiver = std::function<void(std::string_view)>;

  /// With no receiver, the text goes to standard output.
  explicit Printer(Receiver receiver) : receiver_{std::move(receiver)} {}

  /// Gives an empty print buffer for the work that follows on the stream.
  const backend::Memory* begin(backend::Stream& stream, DeviceState& device);
  /// Waits for that work.
  void finish(backend::Stream& stream, const KernelState& kernel);

 private:
  void deliver(std::string_view text) const;

  Receiver receiver_;
  std::unique_ptr<Allocation> buffer_;
};

}  // namespace koine::detail
