#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <koine/detail/handle.hpp>
#include <koine/device.hpp>
#include <koine/range.hpp>
#include <ranges>
#include <span>
#include <type_traits>
#include <vector>

namespace koine {

class Queue;

namespace detail {

class Allocation;

/// Some bytes of an allocation.
struct KOINE_API Slice {
  std::shared_ptr<Allocation> allocation;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;

  static Slice allocate(const Device& device, std::uint64_t count, std::size_t element_size);
  static Slice allocate(const Queue& queue, std::uint64_t count, std::size_t element_size);
  static Slice holding(const Queue& queue, std::span<const std::byte> bytes);
  static Slice filled(const Queue& queue, std::uint64_t count, std::span<const std::byte> element);
  static Slice over(const Device& device, std::span<std::byte> bytes);

  Slice part(std::uint64_t first, std::uint64_t count, std::size_t element_size) const;
  const Slice& holding_whole(std::size_t element_size) const;
  Device device() const;
  bool operator==(const Slice&) const = default;
};

}  // namespace detail

/// Elements in a device's memory. Copies of a handle and its slices all refer to the same memory,
/// which lasts until the last of them is gone and the work that uses it is done.
/// `Buffer<std::byte>` is the untyped buffer: it suits any pointer parameter.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T> && !std::is_const_v<T>,
                "a buffer's elements are copied as bytes");

 public:
  using value_type = T;

  /// No memory; a kernel sees a null pointer.
  Buffer() = default;

  /// With undefined contents. Given a queue, it can reuse memory that the queue has yet to finish
  /// with, so that a loop which makes and drops buffers never waits.
  Buffer(const Queue& queue, Size count)
      : slice_{detail::Slice::allocate(queue, count, sizeof(T))} {}
  Buffer(const Device& device, Size count)
      : slice_{detail::Slice::allocate(device, count, sizeof(T))} {}

  /// `count` copies of `value`, in order with the queue's other work.
  Buffer(const Queue& queue, Size count, const T& value)
      : slice_{detail::Slice::filled(queue, count, std::as_bytes(std::span{&value, 1}))} {}

  /// A copy of `values`, complete on return.
  Buffer(const Queue& queue, std::span<const T> values)
      : slice_{detail::Slice::holding(queue, std::as_bytes(values))} {}
  Buffer(const Queue& queue, std::initializer_list<T> values)
      : Buffer(queue, std::span{values.begin(), values.size()}) {}
  template <std::same_as<std::vector<bool>> Bits>
    requires std::same_as<T, bool>
  Buffer(const Queue& queue, const Bits& values)
      : slice_{detail::Slice::holding(
            queue, std::as_bytes(std::span<const unsigned char>{
                       std::vector<unsigned char>(values.begin(), values.end())}))} {}

  /// A buffer whose storage is `memory` itself, which the caller keeps alive while work uses it,
  /// unless it is a `SharedBuffer`'s or a `PinnedBuffer`'s.
  /// It is aligned to 128 bytes and, unless the device is a CPU, is shared memory of a device with
  /// `Sharing::fine`. Anything else is `Error::Code::unsupported`.
  static Buffer over(const Device& device, std::span<T> memory) {
    return Buffer{detail::Slice::over(device, std::as_writable_bytes(memory))};
  }

  std::uint64_t size() const { return size_bytes() / sizeof(T); }
  std::uint64_t size_bytes() const { return slice_.allocation ? slice_.size : 0; }
  bool empty() const { return size_bytes() == 0; }
  Device device() const { return slice_.device(); }

  /// `count` elements from any element on, with no copy.
  Buffer slice(Size first, Size count) const {
    return Buffer{slice_.part(first, count, sizeof(T))};
  }
  Buffer slice(Size first) const { return slice(first, first < size() ? size() - first : 0); }

  /// The same bytes as another type, of which they must hold a whole number.
  template <class Other>
  Buffer<Other> as() const {
    return Buffer<Other>{slice_.holding_whole(sizeof(Other))};
  }

  bool operator==(const Buffer&) const = default;

  /// For Koine's own headers.
  explicit Buffer(detail::Slice slice) : slice_{std::move(slice)} {}
  friend const detail::Slice& slice_of(const Buffer& buffer) { return buffer.slice_; }

 private:
  detail::Slice slice_;
};

template <std::ranges::contiguous_range Values>
Buffer(const Queue&, const Values&) -> Buffer<std::ranges::range_value_t<Values>>;

}  // namespace koine
