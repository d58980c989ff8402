#pragma once

#include <koine/buffer.hpp>
#include <memory>

namespace koine::detail {

/// What an argument keeps alive, besides a buffer. An image or a pipe is a buffer, and what the
/// runtime knows of its contents.
class Resource : public std::enable_shared_from_this<Resource> {
 public:
  explicit Resource(Slice slice) : slice_{std::move(slice)} {}
  Resource(const Resource&) = delete;
  virtual ~Resource() = default;

  const Slice& slice() const { return slice_; }
  Buffer<std::byte> bytes() const { return Buffer<std::byte>{slice_}; }

 private:
  Slice slice_;
};

}  // namespace koine::detail
