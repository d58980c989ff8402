#pragma once

#include <functional>
#include <memory>
#include <mutex>

#include "runtime/backend/backend.hpp"
#include "runtime/base/internals.hpp"

namespace koine::detail {

/// A device's stream that belongs to no queue, for work that is waited for at once.
class AsideStream {
 public:
  explicit AsideStream(backend::Device& device) : device_{device} {}

  /// Waits for what `work` puts on the stream, even if it throws.
  void run(const std::function<void(backend::Stream&)>& work) {
    const std::lock_guard lock{mutex_};
    if (!stream_) stream_ = device_.make_stream();
    try {
      work(*stream_);
    } catch (...) {
      ignoring_failure([this] { stream_->wait(); });
      throw;
    }
    stream_->wait();
  }

 private:
  backend::Device& device_;
  std::mutex mutex_;
  std::unique_ptr<backend::Stream> stream_;
};

}  // namespace koine::detail
