#include "driver/memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "driver/status.hpp"

namespace koine::emulator {
namespace {

std::size_t page_size() { return static_cast<std::size_t>(::getpagesize()); }
std::size_t in_whole_pages(std::size_t size) {
  return (size + page_size() - 1) / page_size() * page_size();
}

}  // namespace

std::byte* Memory::allocate(Kind kind, int device, std::size_t size) {
  require(size != 0, Status::invalid_value);
  require(size <= device_capacity - (kind == Kind::device ? used_by_device_[device] : 0),
          Status::out_of_memory);
  void* mapped = ::mmap(nullptr, in_whole_pages(size) + page_size(), PROT_NONE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  require(mapped != MAP_FAILED, Status::out_of_memory);
  ::mprotect(mapped, in_whole_pages(size), PROT_READ | PROT_WRITE);

  auto* start = static_cast<std::byte*>(mapped);
  constexpr std::size_t most_rubbish = 1 << 20;
  std::fill_n(start, std::min(size, most_rubbish), std::byte{0xcd});
  allocations_[start] = {kind, device, size};
  if (kind == Kind::device) used_by_device_[device] += size;
  return start;
}

void Memory::release(std::byte* start) {
  const auto entry = allocations_.extract(start);
  require(!entry.empty(), Status::invalid_value);
  const auto [kind, device, size] = entry.mapped();
  if (kind == Kind::device) used_by_device_[device] -= size;
  ::munmap(start, in_whole_pages(size) + page_size());
}

bool Memory::holds(const void* address) const { return find(address) != nullptr; }

bool Memory::is_shared_with_host(const void* address) const {
  return holds(address) && !device_of(address);
}

std::optional<int> Memory::device_of(const void* address) const {
  const auto* entry = find(address);
  if (entry == nullptr || entry->second.kind != Kind::device) return std::nullopt;
  return entry->second.device;
}

void Memory::set_managed_hidden(bool is_hidden) {
  if (std::exchange(is_managed_hidden_, is_hidden) == is_hidden) return;
  for (const auto& [start, allocation] : allocations_) {
    if (allocation.kind != Kind::managed) continue;
    ::mprotect(const_cast<std::byte*>(start), in_whole_pages(allocation.size),
               is_hidden ? PROT_NONE : PROT_READ | PROT_WRITE);
  }
}

bool Memory::is_pageable(const std::byte* start, std::size_t size) const {
  const auto* entry = find(start);
  require(start != nullptr, Status::invalid_value);
  require(entry == nullptr || start + size <= entry->first + entry->second.size,
          Status::invalid_value);
  return entry == nullptr;
}

const Memory::Allocations::value_type* Memory::find(const void* address) const {
  const auto* byte = static_cast<const std::byte*>(address);
  auto entry = allocations_.upper_bound(byte);
  if (entry == allocations_.begin()) return nullptr;
  --entry;
  return byte <= entry->first + entry->second.size ? &*entry : nullptr;
}

}  // namespace koine::emulator
