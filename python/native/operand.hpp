#pragma once

// The memory that a launch or an algorithm works on.

#include <vector>

#include "tensor.hpp"
#include "tracked_queue.hpp"

namespace koine::python {

/// What one of Koine's arrays or images shares with its views.
struct Storage {
  SharedQueue writer;                ///< The last queue to write it, if any has.
  std::vector<SharedQueue> readers;  ///< Those that have read it since.

  PinnedBuffer<std::byte> host;  ///< The memory itself, on a CPU.
  /// Once another library has it on the host, nothing but a wait orders that library's work.
  bool is_seen_by_host = false;
  SharedQueue consumer;  ///< The default stream, once another library has it there.
  nb::object tensor;     ///< The other library's array, if this is a view of one.
  nb::object tensor_owner;
  bool is_read_only = false;

  /// The queue's later work comes after the uses that it conflicts with.
  void order(TrackedQueue& queue, bool writes) const;
  void note_use(const SharedQueue& queue, bool writes);
  /// The host waits for those uses.
  void wait(bool writes) const;
};

/// The native part of `koine.Array`.
struct Memory {
  Device device;
  Buffer<std::byte> bytes;
  nb::object dtype;
  std::shared_ptr<Storage> storage = std::make_shared<Storage>();
  std::uint64_t offset = 0;  ///< In the storage.
};

/// The native part of `koine.Image`.
struct Pixels {
  Image image;
  std::shared_ptr<Storage> storage = std::make_shared<Storage>();
};

enum class Use : std::uint8_t { read, write, read_write };

struct Operand {
  /// Throws, with the cure, if the device cannot use the array so.
  static Operand of_array(nb::handle array, const Device& device, Use use);
  static Operand of_image(const Pixels& pixels, Use use);

  bool writes() const { return use != Use::read; }
  /// Asks its library anew, for a graph that runs it later.
  void update_stream(const Device& device);

  Use use = Use::read;
  nb::object dtype;
  std::uint64_t size = 0;
  Buffer<std::byte> buffer;   ///< For the host's memory, `Work` fills it in.
  std::span<std::byte> host;  ///< Empty unless it is the host's memory.
  std::uint64_t alignment = 1;

  std::shared_ptr<Storage> storage;  ///< Null for another library's array.
  nb::object tensor;                 ///< Another library's array, if that is on the device.
  nb::object owner;                  ///< What keeps another library's memory.
  SharedQueue stream;                ///< Where another library works on it.
  bool needs_host_wait = false;
};

}  // namespace koine::python
