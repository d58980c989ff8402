#pragma once

// What a back end provides. The runtime has checked every argument by the time it calls one, so
// back ends report only what cannot be foreseen, as `koine::Error`. Destructors are silent.

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <koine/detail/native.hpp>
#include <koine/device.hpp>
#include <koine/error.hpp>
#include <koine/event.hpp>
#include <koine/image.hpp>
#include <koine/program.hpp>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "module/module.hpp"
#include "support/os/shared_library.hpp"

namespace koine::backend {

using Sizes = std::array<std::uint64_t, 3>;

using detail::Native;

/// The base of a driver's objects, each of which has one owner.
class Object {
 public:
  Object() = default;
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  virtual ~Object() = default;
};

/// Aligned to 128 bytes at least.
class Memory : public Object {
 public:
  enum class Kind : std::uint8_t {
    device,
    fixed,  ///< Device memory that stays at one address, where the driver can promise that.
    pinned,
    shared,
  };

  std::uint64_t address = 0;  ///< As kernels see it; 0 where they are given a handle.
  std::byte* host = nullptr;  ///< Of pinned and shared memory.

  /// The handle, for a driver whose buffers are more than their addresses.
  virtual Native native() const { return {}; }
};

/// Rows of bytes to copy. At most one side is on the host.
struct Transfer {
  struct Side {
    const Memory* memory = nullptr;
    std::byte* host = nullptr;  ///< Used if there is no `memory`.
    std::uint64_t offset = 0;
    std::uint64_t row_pitch = 0;
  };

  Side source;
  Side target;
  std::uint64_t width = 0;
  std::uint64_t rows = 1;  ///< The pitches matter only where this is more than 1.
  bool may_block = false;  ///< The caller is about to wait, and some drivers are quicker so.
};

class Function : public Object {
 public:
  KernelInfo info;
  /// Some drivers promise less than they can do. Groups up to this size are worth trying.
  std::uint32_t largest_group_to_try = 0;
};

class Code : public Object {
 public:
  virtual std::unique_ptr<Function> function(const std::string& symbol) = 0;
  /// What the driver compiled the module into, if it can load that again as a `driver_binary`.
  virtual std::string driver_binary() { return {}; }
};

/// One parameter of an entry point.
struct Operand {
  enum class Kind : std::uint8_t {
    bytes,    ///< `size` bytes at `bytes`.
    word,     ///< The low `size` bytes of `word`.
    buffer,   ///< `memory`, or the address in `word` for drivers that take one. Both may be null.
    address,  ///< `word` points into shared memory.
    local,    ///< `size` bytes of local memory, for drivers that lay it out.
  };

  Kind kind = Kind::word;
  std::uint64_t size = 0;
  std::uint64_t word = 0;
  const std::byte* bytes = nullptr;
  const Memory* memory = nullptr;
};

struct Launch {
  Function& function;
  std::uint32_t dimensions;
  Sizes groups;
  Sizes group_size;
  std::uint64_t dynamic_local_size;
  std::span<const Operand> operands;
  /// The shared allocations that it may reach through stored pointers: see `Traits`.
  std::span<std::byte* const> reachable;
  bool may_start_early = false;  ///< As in `module::Variant`.
};

class Launcher : public Object {
 public:
  /// Copies the operands.
  virtual void launch(const Launch& launch) = 0;
};

/// A point in a stream.
class Marker : public Object {
 public:
  virtual bool is_reached() = 0;
  virtual void wait() = 0;
  /// Both are timed, and have been reached.
  virtual double seconds_since(Marker& start) = 0;

  virtual Native native() const { return {}; }
};

/// A driver's in-order queue. One thread at a time adds work; any may call `wait`, and `mark`
/// with no timing.
class Stream : public Launcher {
 public:
  virtual void copy(const Transfer& transfer) = 0;
  /// The pattern has 1, 2 or 4 bytes, and the offset and size are multiples of that.
  virtual void fill(const Memory& memory, std::uint64_t offset, std::uint64_t size,
                    std::span<const std::byte> pattern) = 0;
  /// The work before the marker is sure to start.
  virtual std::unique_ptr<Marker> mark(Timing timing) = 0;
  virtual void wait_for(Marker& marker) = 0;
  virtual void wait() = 0;

  virtual void prefetch(std::span<const std::byte> /*shared*/, bool /*to_host*/) {}

  virtual Native native() const { return {}; }
  /// The program is recording it into a graph, which a marker or a wait would spoil.
  virtual bool is_being_recorded() const { return false; }
};

/// Work that a driver can submit again at little cost.
class Replay : public Object {
 public:
  virtual void run(Stream& stream) = 0;
  /// The launches that `issue` makes replace those from number `first` on, in later runs.
  virtual void update(std::size_t first, const std::function<void(Launcher&)>& issue) = 0;
  /// Its updates have cost so much memory that a new one should take its place.
  virtual bool is_worn() const = 0;
};

/// An image, or a copy of one, that texture hardware reads. One thread at a time uses it.
class Textures : public Object {
 public:
  /// For a copy. The pixels have no gaps between their rows.
  virtual void copy_from(Stream& stream, const Memory& pixels) = 0;
  virtual std::uint64_t object_for(const Sampler& sampler) = 0;
};

struct Traits {
  /// Of one launch.
  Sizes max_groups{};
  Sizes max_items{};
  std::uint64_t max_total_groups = 0;
  /// The driver's own limit in dimension 2. Koine folds a deeper group into dimension 1.
  std::uint32_t max_group_depth = 0;
  /// Of one kernel, if the driver holds kernels to that.
  std::uint64_t max_parameter_bytes = UINT64_MAX;
  /// Launches have to list the shared allocations that they may reach.
  bool lists_shared_memory = false;
  /// Shared memory has to be mapped for the host and unmapped for kernels.
  bool maps_shared_memory = false;
  /// A read that `may_block` does, so that all the stream's work is done when it returns.
  bool has_blocking_reads = false;
  /// `Feature` names that the hardware or the driver provides.
  std::vector<std::string> native_features;
  /// The vendor's compilers that go with this driver, to be tried before any other. Each is a path,
  /// or a file's name that may be in any of the usual places.
  std::vector<std::string> suited_compilers;
  /// `NAME=VALUE` for what a source may ask about the device, and the target's name does not tell.
  std::vector<std::string> macros;
};

/// It is never destroyed, and makes its context when first asked for an object. Any thread may
/// call it.
class Device : public Object {
 public:
  DeviceInfo info;
  Traits traits;

  virtual std::unique_ptr<Memory> allocate(Memory::Kind kind, std::uint64_t size) = 0;
  /// Device memory that is these bytes, which kernels can reach where they are.
  virtual std::unique_ptr<Memory> view(std::span<std::byte> bytes) = 0;
  virtual std::unique_ptr<Code> load(const module::CodeUnit& unit,
                                     const std::string& driver_options) = 0;
  virtual std::unique_ptr<Stream> make_stream() = 0;

  /// For work on a stream of the program's own, which must be this device's.
  virtual std::unique_ptr<Stream> adopt_stream(Native /*stream*/) { return nullptr; }
  /// Reached with the work that an event of the program's own stands for now. The program may then
  /// destroy that event, or record it again.
  virtual std::unique_ptr<Marker> adopt_marker(Native /*event*/) { return nullptr; }
  /// All of a buffer of the program's own, and its size. Null where a buffer is only its address.
  virtual std::pair<std::unique_ptr<Memory>, std::uint64_t> adopt_memory(Native /*buffer*/) {
    return {};
  }
  /// For drivers that have contexts, and those that number their devices.
  virtual Native native_context() { return {}; }
  virtual int ordinal() const { return 0; }

  /// Its streams can make such a copy to or from that device's memory.
  virtual bool reaches(const Device& other, const Transfer& /*transfer*/) const {
    return &other == this;
  }

  /// Records the launches, fills and device copies that `issue` makes. Null if the driver cannot.
  virtual std::unique_ptr<Replay> capture(const std::function<void(Stream&)>& /*issue*/) {
    return nullptr;
  }

  /// For a 2-D or 3-D image of normalised or floating-point channels. Null if there are none.
  virtual std::unique_ptr<Textures> make_textures(const ImageInfo& /*info*/) { return nullptr; }
  /// The same for a 2-D image at that address, with no copy. Null too if it is not aligned for
  /// that.
  virtual std::unique_ptr<Textures> view_as_textures(const ImageInfo& /*info*/,
                                                     std::uint64_t /*address*/,
                                                     std::uint32_t /*row_pitch*/) {
    return nullptr;
  }

  /// Both block. They are called for buffers where `info.uses_host_memory`, and for shared memory
  /// where `traits.maps_shared_memory`. Null if the driver has no mapping.
  virtual std::byte* map(const Memory& /*memory*/, std::uint64_t /*offset*/,
                         std::uint64_t /*size*/) {
    return nullptr;
  }
  virtual void unmap(const Memory& /*memory*/, std::byte* /*mapped*/) {}
};

struct Discovery {
  std::string library;
  std::vector<std::string> tried;  ///< Before `library`, each with why it failed.
  std::vector<std::unique_ptr<Device>> devices;
  std::string problem;
  /// A back end calls this when it has found a driver, before it starts that, which is slow.
  std::function<void()> before_start = [] {};

  /// Adds `describe(0)` and so on. A device that fails is noted, and does not hide the others.
  template <class Describe>
  void add_each(int count, const Describe& describe) {
    for (int i = 0; i < count; ++i) {
      try {
        devices.push_back(describe(i));
      } catch (const Error& error) {
        note(error.what());
      }
    }
  }

  void opened(const os::SharedLibrary& driver) {
    library = driver.path();
    tried = driver.failures();
    before_start();
  }

  void note(const std::string& trouble) { problem += (problem.empty() ? "" : "\n") + trouble; }
};

/// A back end, as the list that CMake generates knows it.
struct Backend {
  const char* name;
  /// Loads the driver. It is called once, and may throw instead of setting `problem`.
  void (*discover)(Discovery& found);
  /// Environment variables that change which vendor's compiler is found.
  std::array<const char*, 4> compiler_variables;
  /// What a .kbin holds for one of its targets: that, and any others that it stands for.
  std::vector<std::string> (*precompiled_targets)(const std::string& target);
  /// How well a code unit for one of its targets suits a device: more is better, and 0 cannot run.
  int (*fitness)(std::string_view target, module::CodeUnit::Format format,
                 const DeviceInfo& device);
  /// The bytes of emitted text that take its compiler about as long as a run's fixed cost does.
  std::uint64_t least_batch = 0;
  /// Under `KOINE_CHECK=races` it discovers a device that finds races, and no other.
  bool can_check_races = false;
};

/// In order of preference.
std::span<const Backend* const> built_in();

}  // namespace koine::backend
