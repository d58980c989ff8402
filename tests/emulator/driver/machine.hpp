#pragma once

// What the stand-ins for the CUDA driver and the HIP runtime have in common.
//
// Streams are as lazy as the vendors allow: work runs only once something waits for it, so a
// missing wait gives stale data every time.

#include <array>
#include <chrono>
#include <deque>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <span>

#include "driver/graph.hpp"
#include "driver/grid.hpp"
#include "driver/texture.hpp"

namespace koine::emulator {

struct Limits {
  unsigned warp_size;
  Triple block_size;
  Triple grid_size;
  Word threads_per_dimension;
  unsigned default_shared_memory;
  /// The host may touch no managed memory from a kernel's launch until it has been waited for.
  bool hides_managed_memory = false;
  /// Most kinds of atomic update do nothing to managed and pinned memory.
  bool loses_atomics = false;
  std::size_t waste_of_graph_update = 0;
};

inline constexpr int device_count = 2;

struct Stream {
  int device = 0;
  std::deque<std::function<void()>> pending;
  Word started = 0;                ///< How many pieces of work have left `pending`.
  Word kernels_end = 0;            ///< Once that many have, so have all its kernels.
  std::shared_ptr<Graph> capture;  ///< Takes the work instead, while there is one.
};

struct Event {
  struct Recording {
    std::shared_ptr<Stream> stream;
    Word position = 0;
    bool was_queried = false;
    std::optional<std::chrono::steady_clock::time_point> time;
  };

  int device = 0;
  bool has_timing = true;
  std::shared_ptr<Recording> latest;
};

struct Function {
  int device = 0;
  Processor* processor = nullptr;
  const EntryPoint* entry_point = nullptr;
  unsigned max_dynamic_shared_memory = 0;
};

struct Module {
  int file = -1;
  void* library = nullptr;
  std::list<Function> functions;
};

/// A launch as it is asked for.
struct KernelCall {
  const Function& function;
  Triple grid_size;
  Triple block_size;
  unsigned dynamic_shared_memory;
  void** arguments;
};

/// `height` rows of `width` bytes.
struct Rows {
  std::byte* target;
  std::size_t target_pitch;
  const std::byte* source;
  std::size_t source_pitch;
  std::size_t width;
  std::size_t height;
};

/// The objects of one kind that exist, so that a stale handle is an error rather than a crash.
template <class Object>
class Handles {
 public:
  template <class Handle>
  void create(Handle*& handle, Object object) {
    adopt(handle, std::make_shared<Object>(std::move(object)));
  }
  template <class Handle>
  void adopt(Handle*& handle, std::shared_ptr<Object> owned) {
    handle = reinterpret_cast<Handle*>(owned.get());
    objects_[handle] = std::move(owned);
  }

  /// Null if there is none.
  Object* find(const void* handle) const {
    const auto found = objects_.find(handle);
    return found != objects_.end() ? found->second.get() : nullptr;
  }

  const std::shared_ptr<Object>& operator[](const void* handle) const {
    const auto found = objects_.find(handle);
    require(found != objects_.end(), Status::invalid_handle);
    return found->second;
  }

  void destroy(const void* handle) { require(objects_.erase(handle) == 1, Status::invalid_handle); }
  std::size_t size() const { return objects_.size(); }
  auto begin() const { return objects_.begin(); }
  auto end() const { return objects_.end(); }

 private:
  std::map<const void*, std::shared_ptr<Object>> objects_;
};

/// Both vendors number the statuses alike: 0 for none, and 1 for a capture that is under way.
template <class CaptureStatus, class Node>
void describe_capture(const Stream& stream, CaptureStatus& status, const Node** last_nodes,
                      std::size_t* count) {
  status = static_cast<CaptureStatus>(stream.capture ? 1 : 0);
  if (count == nullptr) return;
  *count = stream.capture && stream.capture->last_node != nullptr ? 1 : 0;
  if (*count != 0) *last_nodes = reinterpret_cast<const Node*>(&stream.capture->last_node);
}

/// One vendor's devices. Failures throw a `Status`.
class Machine {
 public:
  explicit Machine(const Limits& limits) : limits_{limits} {}

  /// Runs one exported function under the machine's lock.
  Status call(std::string_view function, const std::function<void()>& body);

  /// The allocations and other objects that exist.
  std::size_t object_count();

  /// Throws the fault that has ended the device's context, if there was one.
  void check(int device) const;

  void release(void* allocation);
  void copy(const Rows& rows, Stream& stream);
  void fill(void* target, std::span<const std::byte> element, std::size_t count, Stream& stream);

  void synchronize(Stream& stream);
  /// Before it is destroyed.
  void close(Stream& stream);
  void record(Event& event, const std::shared_ptr<Stream>& stream);
  void wait(Stream& stream, const Event& event);
  void query(const Event& event);
  void synchronize(const Event& event);
  static float milliseconds_between(const Event& start, const Event& end);

  Module load(int device, const void* image) const;
  void unload(Module& module);
  static Function& find(Module& module, std::string_view name);
  void launch(const KernelCall& kernel, Stream& stream);

  /// It is made at its first use, and orders no other stream.
  const std::shared_ptr<Stream>& default_stream(int device);
  static void begin_capture(Stream& stream);
  static std::shared_ptr<Graph> end_capture(Stream& stream);
  void update(Executable& executable, const Work* node, const KernelCall& kernel);
  void launch(const Executable& executable, Stream& stream);

  /// `source` has all of the array's bytes, with no gaps.
  void copy(const std::byte* source, const std::shared_ptr<Array>& target, Stream& stream);

  Memory memory;
  Handles<Stream> streams;
  std::map<int, Stream*> default_streams;  ///< By device.
  Handles<Event> events;
  Handles<Module> modules;
  Handles<Graph> graphs;
  Handles<Executable> executables;
  Handles<Array> arrays;
  Handles<Texture> textures;
  /// A texture's handle is a small number, as in the driver: one more than its index here.
  std::vector<const Texture*> numbered_textures;

 private:
  Work work_for(const KernelCall& kernel, int device);
  std::optional<std::array<float, 4>> sample(Word texture, const std::array<float, 3>& at) const;
  void enqueue(Stream& stream, Work work);
  void run_until(Stream& stream, Word position);
  void run_everything();
  bool has_pending_kernels() const;

  Limits limits_;
  std::mutex mutex_;
  std::array<Status, device_count> faults_{};
};

}  // namespace koine::emulator
