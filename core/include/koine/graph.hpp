#pragma once

#include <array>
#include <cstddef>
#include <koine/queue.hpp>
#include <string_view>

namespace koine {
namespace detail {
class GraphState;
}

/// Work that is checked once and then run in order, any number of times, by `Queue::run`. It is
/// built step by step, or by `Queue::capture`. On CUDA and HIP it becomes the driver's graph, which
/// costs far less than its launches. It keeps its kernels and their arguments alive, as `Argument`
/// does. Changes apply to later runs only.
class KOINE_API Graph {
 public:
  /// One launch of a graph.
  enum class Step : std::size_t {};

  explicit Graph(const Device& device);

  /// As `Queue::launch`. Kernels that enqueue or take pipes are refused. One that prints, has
  /// checks or reads through a texture runs as an ordinary launch, between the driver's graphs.
  template <class... Arguments>
  Step launch(const Kernel& kernel, const Range& range, const Arguments&... arguments) const {
    return launch(kernel, range, std::vector<Argument>{Argument{arguments}...});
  }
  Step launch(const Kernel& kernel, const Range& range,
              const std::vector<Argument>& arguments) const;

  /// Both buffers are on the graph's device.
  template <class T>
  void copy(const Buffer<T>& source, const Buffer<T>& target,
            const std::optional<CopyBox>& box = {}) const {
    copy_bytes(slice_of(source), slice_of(target), box, sizeof(T));
  }

  template <class T>
  void fill(const Buffer<T>& target, const std::type_identity_t<T>& value) const {
    fill(target.template as<std::byte>(), std::as_bytes(std::span{&value, 1}));
  }
  void fill(const Buffer<std::byte>& target, std::span<const std::byte> pattern) const;

  /// Every launch of the kernel, in order. A captured graph's steps are found so.
  std::vector<Step> launches_of(const Kernel& kernel) const;

  /// Changes one argument of a launch, which is far cheaper than making a new graph.
  void set(Step step, std::string_view parameter, const Argument& value) const;

  Device device() const;
  bool operator==(const Graph&) const = default;

 private:
  friend detail::Internals;
  explicit Graph(std::shared_ptr<detail::GraphState> state) : state_{std::move(state)} {}

  void copy_bytes(const detail::Slice& source, const detail::Slice& target,
                  const std::optional<CopyBox>& box, std::size_t element_size) const;

  detail::Handle<detail::GraphState> state_;
};

}  // namespace koine
