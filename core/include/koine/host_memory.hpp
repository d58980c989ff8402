#pragma once

// Memory that the host reaches through ordinary pointers.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <koine/detail/handle.hpp>
#include <koine/device.hpp>
#include <koine/range.hpp>
#include <span>
#include <type_traits>

namespace koine {
namespace detail {

/// Zeroed, and aligned for every type of OpenCL C.
KOINE_API std::shared_ptr<std::byte> make_pinned(const Device& device, std::uint64_t count,
                                                 std::size_t element_size);
KOINE_API std::shared_ptr<std::byte> make_shared_memory(const Device& device, std::uint64_t count,
                                                        std::size_t element_size);

KOINE_API std::byte* allocate_shared(const Device& device, std::uint64_t count,
                                     std::size_t element_size);
KOINE_API void deallocate_shared(const Device& device, std::byte* start,
                                 std::uint64_t size) noexcept;

}  // namespace detail

/// A shared handle to contiguous elements: what the classes below and `Mapping` have in common.
template <class T>
class HostArray {
  static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= 128,
                "the elements are copied as bytes, and aligned to 128 bytes at most");

 public:
  using value_type = T;

  T* data() const { return reinterpret_cast<T*>(bytes_.get()); }
  std::size_t size() const { return bytes_ ? size_ : 0; }
  bool empty() const { return size() == 0; }
  T* begin() const { return data(); }
  T* end() const { return data() + size(); }
  T& operator[](std::size_t index) const { return data()[index]; }

 protected:
  HostArray() = default;
  HostArray(std::shared_ptr<std::byte> bytes, std::size_t size)
      : bytes_{std::move(bytes)}, size_{size} {}

 private:
  std::shared_ptr<std::byte> bytes_;
  std::size_t size_ = 0;
};

/// Page-locked host memory, zeroed. Copies between it and the device run at the bus's full speed
/// and overlap with kernels. It outlives its last handle until the device's queues have done the
/// work they had by then.
template <class T>
class PinnedBuffer : public HostArray<T> {
 public:
  PinnedBuffer() = default;
  PinnedBuffer(const Device& device, Size count)
      : HostArray<T>{detail::make_pinned(device, count, sizeof(T)), count} {}
  PinnedBuffer(const Device& device, std::span<const T> values)
      : PinnedBuffer(device, values.size()) {
    std::copy(values.begin(), values.end(), this->begin());
  }
};

/// Memory, zeroed, that has the same addresses on the host and in kernels, so that it can hold
/// pointers. A kernel takes the buffer, or any pointer into it.
///
/// The access rule: a launch lends all of a device's shared memory to that device. The host may
/// touch it again once every launch on the device has been waited for. Devices with
/// `Sharing::fine` ask only that the two do not use the same bytes at once.
///
/// It outlives its last handle until the device's queues have done the work they had by then.
template <class T>
class SharedBuffer : public HostArray<T> {
 public:
  SharedBuffer() = default;
  SharedBuffer(const Device& device, Size count)
      // NOLINTNEXTLINE(bugprone-sizeof-expression): the elements may well be pointers.
      : HostArray<T>{detail::make_shared_memory(device, count, sizeof(T)), count} {}
  SharedBuffer(const Device& device, std::span<const T> values)
      : SharedBuffer(device, values.size()) {
    std::copy(values.begin(), values.end(), this->begin());
  }
};

/// A standard allocator of shared memory, under `SharedBuffer`'s access rule. Small allocations are
/// cheap. Keeping its memory alive while kernels use it is up to the caller.
template <class T>
class SharedAllocator {
 public:
  using value_type = T;
  using propagate_on_container_move_assignment = std::true_type;
  using propagate_on_container_swap = std::true_type;

  SharedAllocator(const Device& device) : device_{device} {}
  template <class Other>
  SharedAllocator(const SharedAllocator<Other>& other) : device_{other.device()} {}

  T* allocate(std::size_t count) {
    static_assert(alignof(T) <= 128);
    return reinterpret_cast<T*>(detail::allocate_shared(device_, count, sizeof(T)));
  }
  void deallocate(T* start, std::size_t count) noexcept {
    detail::deallocate_shared(device_, reinterpret_cast<std::byte*>(start), count * sizeof(T));
  }

  Device device() const { return device_; }

  template <class Other>
  bool operator==(const SharedAllocator<Other>& other) const {
    return device_ == other.device();
  }

 private:
  Device device_;
};

}  // namespace koine
