#pragma once

// What every function of the C API does with its caller's pointers, structs and failures.

#include <koine/koine.h>

#include <algorithm>
#include <cstring>
#include <koine/koine.hpp>
#include <span>

#include "support/formatted.hpp"

struct koine_device {
  koine::Device device;
};
struct koine_queue {
  koine::Queue queue;
};
struct koine_event {
  koine::Event event;
};
struct koine_buffer {
  koine::Buffer<std::byte> bytes;
  koine::ElementType type;
};
struct koine_program {
  koine::Program program;
  std::vector<koine::Signature> signatures = program.signatures();
};
struct koine_kernel {
  koine::Kernel kernel;
};
struct koine_graph {
  koine::Graph graph;
};

namespace koine::c_api {

/// A failure that the caller's own function has returned, whose message is already in place.
struct ReturnedFailure {
  koine_status status;
};

/// The status of the exception that is being handled, whose message it keeps for this thread.
koine_status note_failure() noexcept;

template <class Work>
koine_status guarded(const Work& work) noexcept {
  try {
    work();
    return KOINE_SUCCESS;
  } catch (...) {
    return note_failure();
  }
}

[[noreturn]] void refuse(const std::string& why);

/// `name` is that of the parameter.
template <class T>
T& required(T* pointer, const char* name) {
  if (pointer == nullptr) refuse(formatted("'{}' is null", name));
  return *pointer;
}

inline const char* or_empty(const char* text) { return text != nullptr ? text : ""; }

/// Gives the caller a new handle to what `make` returns, or null if that fails.
template <class Handle, class Make>
koine_status create(Handle** result, const Make& make) {
  return guarded([&] {
    required(result, "the place for the new handle") = nullptr;
    *result = new Handle{make()};
  });
}

std::span<const std::byte> bytes_at(const void* start, std::uint64_t size, const char* name);
std::span<std::byte> bytes_at(void* start, std::uint64_t size, const char* name);

/// The size that a caller's struct says it has. The first release's is the least.
std::size_t checked_size(std::size_t struct_size, std::size_t least, const char* name);

/// A struct of the caller's, which may be of an earlier or a later release, as this one has it.
template <class Struct>
Struct read_struct(const Struct* given, const char* name) {
  const std::size_t size = checked_size(required(given, name).struct_size, sizeof(Struct), name);
  const auto later_members = bytes_at(given, size, name).subspan(sizeof(Struct));
  if (std::ranges::any_of(later_members, [](std::byte byte) { return byte != std::byte{}; })) {
    throw Error{Error::Code::unsupported,
                formatted("'{}' uses members that Koine {} does not have", name, version())};
  }
  return *given;
}

/// The members that this release does not have become zero.
template <class Struct>
void write_struct(Struct* target, const char* name, Struct value) {
  value.struct_size = checked_size(required(target, name).struct_size, sizeof(Struct), name);
  std::ranges::fill(bytes_at(target, value.struct_size, name), std::byte{});
  *target = value;
}

ElementType element_type_of(koine_type type, std::uint64_t width);
/// Throws if that is past 64 bits.
std::uint64_t size_of(const ElementType& type, std::uint64_t count);

}  // namespace koine::c_api
