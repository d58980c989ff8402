#pragma once

// Reduce, scan and sort. Their kernels are built on first use for each device, type and operator.
// Like a launch, each is ordered with its queue and returns at once, unless it returns a value.

#include <koine/argument.hpp>
#include <koine/queue.hpp>
#include <string>
#include <type_traits>

namespace koine {

/// How to combine values, in OpenCL C. As it stands, it is the sum.
struct Operator {
  /// Of the values `a` and `b`. It must be associative, and need not commute. The grouping differs
  /// between devices, and for a scan between runs, so floating-point sums may round differently.
  std::string combine = "a + b";
  /// Combining with it changes nothing. `LOWEST` and `HIGHEST` are a number type's extremes,
  /// unless the declarations give those names another meaning.
  std::string identity = "0";
  /// The value for the element `x` at the index `i`.
  std::string input = "x";
  std::string type{};          ///< The name of the values' type, if it is a struct.
  std::string element_type{};  ///< The same for the elements, if theirs is another.
  std::string declarations{};  ///< Those structs, and any functions.

  /// Both pass over NaNs, so those alone give the identity. Of equal values they keep the first.
  static Operator minimum() { return {"b < a || a != a ? b : a", "KOINE_HIGHEST"}; }
  static Operator maximum() { return {"a < b || a != a ? b : a", "KOINE_LOWEST"}; }
};

/// What to sort by, in OpenCL C.
struct Order {
  std::string key = "x";  ///< Of the element `x`.
  bool is_descending = false;
  std::string element_type{};  ///< The name of the elements' type, if it is a struct.
  std::string declarations{};  ///< That struct, and any functions.
};

namespace detail {

struct Elements {
  Buffer<std::byte> bytes;
  HostType type;

  Elements() = default;
  template <class T>
  Elements(const Buffer<T>& buffer)
      : bytes{buffer.template as<std::byte>()}, type{host_type<T>()} {}

  std::uint64_t count() const { return bytes.size() / type.size; }
};

enum class ScanKind : bool { inclusive, exclusive };

KOINE_API void reduce(const Queue& queue, const Elements& input, const Elements& result,
                      const Operator& how);
KOINE_API void scan(const Queue& queue, const Elements& input, const Elements& output,
                    const Operator& how, ScanKind kind);
/// `values` is null when there are only keys.
KOINE_API void sort(const Queue& queue, const Elements& keys, const Elements* values, HostType key,
                    const Order& order);

template <class Chosen, class Otherwise>
using ChosenOr = std::conditional_t<std::is_void_v<Chosen>, Otherwise, Chosen>;

}  // namespace detail

/// Combines all of `input` into the one element of `result`; the identity, if there is none.
template <class Element, class Value>
void reduce(const Queue& queue, const Buffer<Element>& input, const Buffer<Value>& result,
            const Operator& how = {}) {
  detail::reduce(queue, input, result, how);
}

/// The same, and waits for the result. `reduce<long>(queue, bytes)` adds up in another type.
template <class Value = void, class Element>
detail::ChosenOr<Value, Element> reduce(const Queue& queue, const Buffer<Element>& input,
                                        const Operator& how = {}) {
  const Buffer<detail::ChosenOr<Value, Element>> result{queue, Size{1}};
  reduce(queue, input, result, how);
  return queue.read(result).front();
}

/// `output[i]` combines `input[0]` to `input[i]`. The two are the same buffer or do not overlap.
template <class Element, class Value>
void inclusive_scan(const Queue& queue, const Buffer<Element>& input, const Buffer<Value>& output,
                    const Operator& how = {}) {
  detail::scan(queue, input, output, how, detail::ScanKind::inclusive);
}

/// `output[i]` combines all before `input[i]`, so `output[0]` is the identity.
template <class Element, class Value>
void exclusive_scan(const Queue& queue, const Buffer<Element>& input, const Buffer<Value>& output,
                    const Operator& how = {}) {
  detail::scan(queue, input, output, how, detail::ScanKind::exclusive);
}

/// A stable radix sort, which needs as much memory again. `Key` is the scalar type of `order.key`,
/// if the elements are not their own keys. -0 comes before 0, and a NaN beyond the infinity of its
/// sign.
template <class Key = void, class Element>
void sort(const Queue& queue, const Buffer<Element>& keys, const Order& order = {}) {
  detail::sort(queue, keys, nullptr, detail::host_type<detail::ChosenOr<Key, Element>>(), order);
}

/// The same, and each of `values` moves with its key.
template <class Key = void, class Element, class Value>
void sort(const Queue& queue, const Buffer<Element>& keys, const Buffer<Value>& values,
          const Order& order = {}) {
  const detail::Elements carried{values};
  detail::sort(queue, keys, &carried, detail::host_type<detail::ChosenOr<Key, Element>>(), order);
}

}  // namespace koine
