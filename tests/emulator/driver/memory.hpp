#pragma once

#include <cstddef>
#include <map>
#include <optional>

namespace koine::emulator {

/// Everything that the driver has allocated, in one address space with the host.
class Memory {
 public:
  enum class Kind : unsigned char { device, managed, pinned };

  static constexpr std::size_t device_capacity = std::size_t{2} << 30;

  /// It is filled with rubbish, and a page that faults follows it.
  std::byte* allocate(Kind kind, int device, std::size_t size);
  void release(std::byte* start);

  std::size_t allocation_count() const { return allocations_.size(); }

  /// Whether `address` is in an allocation or just past one.
  bool holds(const void* address) const;

  /// Whether it is in managed or pinned memory.
  bool is_shared_with_host(const void* address) const;
  /// Of device memory; nothing for any other.
  std::optional<int> device_of(const void* address) const;

  /// While it is hidden, touching managed memory is a segmentation fault.
  void set_managed_hidden(bool is_hidden);

  /// Whether these bytes are ordinary host memory. Throws if they overrun an allocation.
  bool is_pageable(const std::byte* start, std::size_t size) const;

 private:
  struct Allocation {
    Kind kind;
    int device;
    std::size_t size;
  };
  using Allocations = std::map<const std::byte*, Allocation>;

  const Allocations::value_type* find(const void* address) const;

  Allocations allocations_;
  std::map<int, std::size_t> used_by_device_;
  bool is_managed_hidden_ = false;
};

}  // namespace koine::emulator
