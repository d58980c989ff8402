#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <koine/argument.hpp>
#include <koine/buffer.hpp>
#include <koine/event.hpp>
#include <koine/host_memory.hpp>
#include <koine/program.hpp>
#include <koine/range.hpp>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

namespace koine {
namespace detail {
class QueueState;

/// `std::vector<bool>` packs its elements, so those are read as bytes first.
template <class T>
using Unpacked = std::conditional_t<std::is_same_v<T, bool>, unsigned char, T>;

template <class T>
std::vector<T> repacked(std::vector<Unpacked<T>> values) {
  if constexpr (std::is_same_v<T, bool>) {
    return std::vector<bool>(values.begin(), values.end());
  } else {
    return values;
  }
}

}  // namespace detail

class Graph;

/// A box of elements to copy between two arrays of rows. Everything counts elements.
struct CopyBox {
  struct Side {
    Size offset{};       ///< Of the box's first element.
    Size row_pitch{};    ///< From one row to the next; 0 means the box's width.
    Size slice_pitch{};  ///< From one slice to the next; 0 means the box's height in rows.
  };

  Size width;
  Size height = 1;
  Size depth = 1;
  Side source{};
  Side target{};
};

enum class Access : std::uint8_t {
  read,
  write,  ///< The old contents are undefined, so write every element.
  read_write,
};

enum class Location : std::uint8_t { device, host };

/// A buffer's elements in host memory, from `Queue::map`. When its last handle is gone, what was
/// written is in the buffer, for every queue. Until then the device must leave those elements
/// alone.
template <class T>
class Mapping : public HostArray<T> {
  friend class Queue;
  using HostArray<T>::HostArray;
};

/// Work for one device, done in order. Only events order one queue against another. Calls return
/// before the work is done unless they say otherwise. Dropping the last handle waits for the work,
/// unless a `Signal` holds that back. A failure that no wait has thrown by then, or by the end of
/// the process, is printed on standard error.
class KOINE_API Queue {
  template <class T>
  using Span = std::span<std::type_identity_t<T>>;
  using Box = std::optional<CopyBox>;

 public:
  explicit Queue(const Device& device);

  Device device() const;

  /// Checks the arguments against the kernel's signature and copies them. Floats round to their
  /// parameter's type; integers must fit exactly. An empty range does nothing.
  template <class... Arguments>
  void launch(const Kernel& kernel, const Range& range, const Arguments&... arguments) const {
    launch_views(
        kernel, range,
        std::array<detail::ArgumentView, sizeof...(arguments)>{detail::view_of(arguments)...});
  }
  void launch(const Kernel& kernel, const Range& range,
              const std::vector<Argument>& arguments) const;

  /// All of a graph's work, with the arguments that it has now.
  void run(const Graph& graph) const;

  /// Calls `function`, and gives what it queued here as a graph, in place of running it. The graph
  /// keeps the buffers that the function made and used. Waits, events, and the reads, writes and
  /// maps that wait throw `Error::Code::unsupported`. Other threads' use of the queue is not
  /// captured. If `function` throws, what it queued is dropped.
  [[nodiscard]] Graph capture(const std::function<void()>& function) const;

  /// Copies to the host and waits. Without a box, both sides have the same size; `Buffer::slice`
  /// chooses a part.
  template <class T>
  void read(const Buffer<T>& source, Span<T> target, const Box& box = {}) const {
    read_bytes(slice_of(source), std::as_writable_bytes(target), box, sizeof(T), Waiting::yes);
  }
  template <class T>
  std::vector<T> read(const Buffer<T>& source) const {
    std::vector<detail::Unpacked<T>> values(source.size());
    read_bytes(slice_of(source), std::as_writable_bytes(std::span{values}), {}, sizeof(T),
               Waiting::yes);
    return detail::repacked<T>(std::move(values));
  }

  /// Copies from the host and waits.
  template <class T>
  void write(const Buffer<T>& target, Span<const T> source, const Box& box = {}) const {
    write_bytes(slice_of(target), std::as_bytes(source), box, sizeof(T), Waiting::yes);
  }

  /// The caller leaves the host memory alive and alone until the queue, or a later event, has been
  /// waited for. Only copies of a `PinnedBuffer` are sure to overlap with the host's own work.
  template <class T>
  void read_async(const Buffer<T>& source, Span<T> target, const Box& box = {}) const {
    read_bytes(slice_of(source), std::as_writable_bytes(target), box, sizeof(T), Waiting::no);
  }
  template <class T>
  void write_async(const Buffer<T>& target, Span<const T> source, const Box& box = {}) const {
    write_bytes(slice_of(target), std::as_bytes(source), box, sizeof(T), Waiting::no);
  }
  template <class T>
  void write_async(const Buffer<T>&, std::vector<T>&&, const Box& = {}) const = delete;

  /// The two may overlap, and one of them may be on another device.
  template <class T>
  void copy(const Buffer<T>& source, const Buffer<T>& target, const Box& box = {}) const {
    copy_bytes(slice_of(source), slice_of(target), box, sizeof(T));
  }

  template <class T>
  void fill(const Buffer<T>& target, const std::type_identity_t<T>& value) const {
    fill(target.template as<std::byte>(), std::as_bytes(std::span{&value, 1}));
  }
  /// Repeats a pattern of any length, which must fit a whole number of times.
  void fill(const Buffer<std::byte>& target, std::span<const std::byte> pattern) const;

  /// Waits for the queue. Nothing is copied where an OpenCL device uses the host's memory.
  template <class T>
  [[nodiscard]] Mapping<T> map(const Buffer<T>& buffer, Access access = Access::read_write) const {
    return {map_bytes(slice_of(buffer), access, alignof(T)), buffer.size()};
  }

  /// A hint to move a contiguous range of shared memory to where it is needed next.
  template <std::ranges::contiguous_range Elements>
  void prefetch(const Elements& elements, Location where = Location::device) const {
    prefetch_bytes(std::as_bytes(std::span{elements}), where);
  }

  /// These three wait. Without pitches, the host memory has exactly the region's bytes.
  template <std::ranges::contiguous_range Pixels>
  void read(const Image& source, Pixels&& target, const ImageRegion& region = {},
            const Pitches& pitches = {}) const {
    read_pixels(source, std::as_writable_bytes(std::span{target}), region, pitches);
  }
  template <class T>
  std::vector<T> read(const Image& source, const ImageRegion& region = {}) const {
    std::vector<detail::Unpacked<T>> pixels(size_of_pixels(source, region) / sizeof(T));
    read(source, pixels, region);
    return detail::repacked<T>(std::move(pixels));
  }
  template <std::ranges::contiguous_range Pixels>
  void write(const Image& target, const Pixels& source, const ImageRegion& region = {},
             const Pitches& pitches = {}) const {
    write_pixels(target, std::as_bytes(std::span{source}), region, pitches);
  }

  /// The images have one format. `to` is where the region's first pixel goes.
  void copy(const Image& source, const Image& target, const ImageRegion& from = {},
            const std::array<Size, 3>& to = {}) const;
  void copy(const Image& source, const Buffer<std::byte>& target, const ImageRegion& region = {},
            const Pitches& pitches = {}) const;
  void copy(const Buffer<std::byte>& source, const Image& target, const ImageRegion& region = {},
            const Pitches& pitches = {}) const;

  /// The colour is converted as `write_image` does.
  void fill(const Image& target, const float4& colour, const ImageRegion& region = {}) const;
  void fill(const Image& target, const int4& colour, const ImageRegion& region = {}) const;
  void fill(const Image& target, const uint4& colour, const ImageRegion& region = {}) const;

  /// Appends as many packets as fit, waits, and gives their number.
  template <class T>
  std::uint64_t write(const Pipe<T>& target, Span<const T> packets) const {
    return write_packets(*resource_of(target), std::as_bytes(packets));
  }
  /// Waits, and takes the oldest packets out.
  template <class T>
  std::vector<T> read(const Pipe<T>& source, Size most = UINT64_MAX) const {
    std::vector<detail::Unpacked<T>> packets;
    read_packets(*resource_of(source), most, [&packets](std::uint64_t size) {
      packets.resize(size / sizeof(T));
      return std::as_writable_bytes(std::span{packets});
    });
    return detail::repacked<T>(std::move(packets));
  }

  /// An event for the work so far, which is sure to start without further calls.
  [[nodiscard]] Event record(Timing timing = Timing::on) const;

  /// Later work waits for an event of any queue or device. The host does not.
  void wait_for(const Event& event) const;

  /// Runs `function` on the host, on any thread, after earlier work and before later work. It must
  /// not wait for this queue. What it throws comes out of the next wait.
  void call(std::function<void()> function) const;

  /// Blocks until the work so far is done. Throws what went wrong in it.
  void wait() const;

  /// Gives what later launches `printf` to `receiver`, on any thread, instead of standard output.
  void print_to(std::function<void(std::string_view)> receiver) const;

  bool operator==(const Queue&) const = default;

 private:
  friend detail::Internals;
  enum class Waiting : bool { no, yes };

  explicit Queue(std::shared_ptr<detail::QueueState> state) : state_{std::move(state)} {}

  void launch_views(const Kernel& kernel, const Range& range,
                    std::span<const detail::ArgumentView> arguments) const;
  void read_bytes(const detail::Slice& source, std::span<std::byte> target, const Box& box,
                  std::size_t element_size, Waiting waiting) const;
  void write_bytes(const detail::Slice& target, std::span<const std::byte> source, const Box& box,
                   std::size_t element_size, Waiting waiting) const;
  void copy_bytes(const detail::Slice& source, const detail::Slice& target, const Box& box,
                  std::size_t element_size) const;
  std::shared_ptr<std::byte> map_bytes(const detail::Slice& slice, Access access,
                                       std::size_t alignment) const;
  void prefetch_bytes(std::span<const std::byte> bytes, Location where) const;
  static std::uint64_t size_of_pixels(const Image& image, const ImageRegion& region);
  void read_pixels(const Image& source, std::span<std::byte> target, const ImageRegion& region,
                   const Pitches& pitches) const;
  void write_pixels(const Image& target, std::span<const std::byte> source,
                    const ImageRegion& region, const Pitches& pitches) const;
  std::uint64_t write_packets(detail::Resource& target, std::span<const std::byte> source) const;
  void read_packets(detail::Resource& source, std::uint64_t most,
                    const std::function<std::span<std::byte>(std::uint64_t)>& room_for) const;

  detail::Handle<detail::QueueState> state_;
};

}  // namespace koine
