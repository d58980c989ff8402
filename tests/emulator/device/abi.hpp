#pragma once

// Between a compiled module and the driver that runs it. Modules include no standard header, which
// keeps their builds short.

namespace koine::emulator {

using Word = unsigned long long;

struct Triple {
  unsigned x, y, z;
};

enum class Space : unsigned char { global, shared, thread };

/// What the lanes of a warp gave to one exchange.
struct Exchange {
  Word lanes;  ///< Those that took part.
  unsigned own_lane;
  const Word* values;  ///< By lane; valid until this thread next waits.
};

/// The driver sets this up before it runs or resumes a thread.
struct Processor {
  Triple thread, block_size, block, grid_size;

  void (*barrier)();
  /// Lets the block's other threads run.
  void (*pause)();
  /// Waits for `lanes`, or with none named for those that are at the same place in the program.
  Exchange (*exchange)(Word lanes, Word value);
  Space (*space_of)(const void* address);
  /// It is in the host's memory, across a bus that carries only some atomics.
  bool (*is_across_bus)(const void* address);
  /// Filters a texture at three coordinates, and gives four channels.
  void (*sample)(Word texture, const float* at, float* channels);
};

struct EntryPoint {
  const char* name;
  unsigned max_threads;
  const unsigned* parameter_sizes;  ///< Ends with 0.
  void (*run)(const unsigned char* packed_arguments);
};

/// A module's one exported symbol, `koine_emulated_module`.
struct ModuleTable {
  Processor* processor;
  const EntryPoint* entry_points;  ///< Ends with a null name.
};

/// Compiled code is this header and then a shared object.
struct ImageHeader {
  static constexpr Word expected_magic = 0x554d45454e494f4b;  // "KOINEEMU"

  Word magic = expected_magic;
  Word size = 0;
};

inline constexpr unsigned largest_shared_memory = 227 * 1024;

}  // namespace koine::emulator
