#pragma once

#include <cstddef>
#include <koine/buffer.hpp>
#include <koine/detail/argument_view.hpp>
#include <koine/element_type.hpp>
#include <koine/host_memory.hpp>
#include <koine/image.hpp>
#include <koine/pipe.hpp>
#include <ranges>
#include <span>
#include <type_traits>
#include <vector>

namespace koine {

/// The argument for a `local T*` parameter: this many elements for each group.
template <class T>
struct Local {
  explicit Local(Size elements) : count{elements} {}

  std::uint64_t count;
};

/// The argument for a `queue_t` parameter: the queue that `get_default_queue` gives.
struct DeviceQueue {};

class Argument;

namespace detail {

template <class T>
ArgumentView view_of(const T& value) {
  static_assert(std::is_trivially_copyable_v<T> && !std::ranges::view<T>,
                "a kernel takes numbers, vectors, plain structs, koine::Buffer, "
                "koine::SharedBuffer and koine::Local; put host data in a koine::Buffer");
  return {ArgumentView::Kind::value, host_type<T>(), reinterpret_cast<const std::byte*>(&value),
          sizeof(T)};
}

template <class T>
ArgumentView view_of(T* const& address) {
  return {ArgumentView::Kind::address, host_type<std::remove_cv_t<T>>(),
          reinterpret_cast<const std::byte*>(address)};
}

template <class T>
ArgumentView view_of_shared(const T* first, std::size_t count) {
  ArgumentView view = view_of(first);
  // NOLINTNEXTLINE(bugprone-sizeof-expression): the elements may well be pointers.
  view.size = count * sizeof(T);
  return view;
}

inline ArgumentView view_of(std::nullptr_t) { return {}; }

template <class T>
ArgumentView view_of(const Buffer<T>& buffer) {
  return {.kind = ArgumentView::Kind::buffer, .type = host_type<T>(), .slice = &slice_of(buffer)};
}

template <class T>
ArgumentView view_of(const SharedBuffer<T>& buffer) {
  return view_of_shared(buffer.data(), buffer.size());
}

template <class T>
ArgumentView view_of(const std::vector<T, SharedAllocator<T>>& values) {
  return view_of_shared(values.data(), values.size());
}

template <class T>
ArgumentView view_of(const Local<T>& local) {
  const bool overflows = local.count > UINT64_MAX / sizeof(T);
  return {ArgumentView::Kind::local, host_type<T>(), nullptr,
          overflows ? UINT64_MAX : local.count * sizeof(T)};
}

inline ArgumentView view_of(const Image& image) {
  return {.kind = ArgumentView::Kind::image, .resource = &resource_of(image)};
}

template <class T>
ArgumentView view_of(const Pipe<T>& pipe) {
  return {.kind = ArgumentView::Kind::pipe, .type = host_type<T>(), .resource = &resource_of(pipe)};
}

inline ArgumentView view_of(const Sampler& sampler) {
  return {.kind = ArgumentView::Kind::sampler,
          .size = static_cast<unsigned>(sampler.is_normalized) |
                  static_cast<unsigned>(sampler.addressing) |
                  static_cast<unsigned>(sampler.filter)};
}

inline ArgumentView view_of(DeviceQueue) { return {.kind = ArgumentView::Kind::queue}; }

inline ArgumentView view_of(const Argument& argument);

}  // namespace detail

/// Any argument of a kernel, for lists that are put together at run time. It keeps a copy of a
/// value and a handle to a buffer, image or pipe, or to the `SharedBuffer` that a pointer points
/// into. Of a `SharedAllocator`'s memory it keeps only the address.
class KOINE_API Argument {
 public:
  /// A null pointer.
  Argument() = default;

  template <class T>
  Argument(const T& value) : Argument{detail::view_of(value)} {}

  /// A value of any type of exactly this size.
  static Argument from_bytes(std::span<const std::byte> bytes);

  /// A pointer to the first of these bytes of shared memory. Bounds checks know where they end.
  static Argument from_shared(std::span<const std::byte> bytes) {
    return Argument{detail::view_of_shared(bytes.data(), bytes.size())};
  }

  /// The same pointer, into the shared memory of another device of the kernel's back end. The
  /// kernel's device must have `DeviceInfo::reaches_peers`. Koine does not check the address, and
  /// the caller keeps the memory until the launch has ended.
  static Argument from_peer(Argument pointer) {
    pointer.view_.is_of_peer = true;
    return pointer;
  }

  /// The same value, or the same buffer, pointer, local memory or pipe, said to hold `type`. A
  /// launch then checks and converts it just as if it had that type in C++. This throws unless a
  /// value has the type's size, and memory holds a whole number of elements.
  static Argument typed(Argument argument, const ElementType& type);

  /// For Koine's own use.
  explicit Argument(const detail::ArgumentView& view);
  detail::ArgumentView view() const;

 private:
  detail::ArgumentView view_;
  std::vector<std::byte> value_;
  detail::Slice slice_;
  std::shared_ptr<detail::Resource> resource_;
};

inline detail::ArgumentView detail::view_of(const Argument& argument) { return argument.view(); }

}  // namespace koine
