#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "runtime/command/launch.hpp"

namespace koine::detail {

/// Passes on what one queue's kernels print, and the checks that they fail.
class Reporter {
 public:
  using Receiver = std::function<void(std::string_view)>;

  /// With no receiver, printed text goes to standard output.
  explicit Reporter(Receiver receiver) : receiver_{std::move(receiver)} {}

  /// Gives an empty report buffer for the work that follows on the stream.
  const backend::Memory* begin(backend::Stream& stream, DeviceState& device);
  /// Waits for that work. Throws if it failed a check.
  void finish(backend::Stream& stream, const KernelState& kernel);

 private:
  void read(backend::Stream& stream, std::uint64_t offset, std::span<std::byte> bytes) const;
  void print(backend::Stream& stream, const KernelState& kernel, std::uint64_t words_asked) const;
  void deliver(std::string_view text) const;

  Receiver receiver_;
  std::unique_ptr<Allocation> buffer_;
  bool is_empty_ = false;
};

}  // namespace koine::detail
