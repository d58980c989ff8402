#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "runtime/launch/launch.hpp"

namespace koine::detail {

/// Runs one queue's kernels that call `printf`, and passes on what they print.
class Printer {
 public:
  using Receiver = std::function<void(std::string_view)>;

  /// With no receiver, the text goes to standard output.
  explicit Printer(Receiver receiver) : receiver_{std::move(receiver)} {}

  /// Blocks until the kernel is done.
  void run(backend::Stream& stream, const StoredLaunch& launch);

 private:
  void deliver(std::string_view text) const;

  Receiver receiver_;
  std::unique_ptr<Allocation> buffer_;
};

}  // namespace koine::detail
