#pragma once

// Reduce, scan, compaction and sort. Their kernels are built on first use for each device, type and
// expression. Like a launch, each is ordered with its queue and returns at once, unless it returns
// a value.

#include <cstdint>
#include <filesystem>
#include <koine/argument.hpp>
#include <koine/queue.hpp>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace koine {

/// Something more for expressions to use, by its name. Other data of the same type builds nothing.
struct Input {
  std::string name;
  /// A number, vector or struct; or a buffer or `SharedBuffer` as long as the main input, and then
  /// the name means its element at the index `i`.
  Argument value;
  std::string type{};     ///< The name of its type, or its elements', if that is a struct.
  bool is_array = false;  ///< The name is a pointer to the buffer, which may have any length.

  static Input array(std::string name, Argument buffer, std::string type = {}) {
    return {std::move(name), std::move(buffer), std::move(type), true};
  }
};

/// How to combine values, in OpenCL C. As it stands, it is the sum.
struct Operator {
  /// Of the values `a` and `b`. It must be associative, and need not commute. The grouping differs
  /// between devices, and for a scan between runs, so floating-point sums may round differently.
  std::string combine = "a + b";
  /// Combining with it changes nothing. It is the result where there is nothing to combine, which
  /// without one is zero. `LOWEST` and `HIGHEST` are a number type's extremes, unless the
  /// declarations give those names another meaning.
  std::string identity{};
  /// The value for the element `x` at the index `i`.
  std::string input = "x";
  std::string type{};          ///< The name of the values' type, if it is a struct.
  std::string element_type{};  ///< The same for the elements, if theirs is another.
  std::string declarations{};  ///< Those structs, and any functions.
  /// `input` can use them all; `combine` and `identity` the values and arrays.
  std::vector<Input> with{};

  /// Both pass over NaNs, so those alone give the identity. Of equal values they keep the first.
  static Operator minimum() { return {"b < a || a != a ? b : a", "KOINE_HIGHEST"}; }
  static Operator maximum() { return {"a < b || a != a ? b : a", "KOINE_LOWEST"}; }
};

/// What `copy_if` copies, in OpenCL C. Both expressions are of the element `x` at the index `i`.
struct Filter {
  std::string keep = "x";      ///< Not zero for those that are kept.
  std::string output = "x";    ///< What is written for one of those.
  std::string type{};          ///< The name of the output's type, if it is a struct.
  std::string element_type{};  ///< The same for the elements, if theirs is another.
  std::string declarations{};  ///< Those structs, and any functions.
  std::vector<Input> with{};
};

/// What to sort by, in OpenCL C.
struct Order {
  std::string key = "x";  ///< Of the element `x`.
  bool is_descending = false;
  std::string element_type{};  ///< The name of the elements' type, if it is a struct.
  std::string declarations{};  ///< That struct, and any functions.
  /// Only the key's bits from `first_bit` up to `end_bit`, which is by default its width. Each 8
  /// take one pass. They are the bits of the unsigned number that sorts as the key does.
  std::uint32_t first_bit = 0;
  std::optional<std::uint32_t> end_bit{};
  std::vector<Input> with{};  ///< Values and arrays only.
};

namespace detail {

struct Elements {
  Buffer<std::byte> bytes;
  HostType type;

  Elements() = default;
  template <class T>
  Elements(const Buffer<T>& buffer)
      : bytes{buffer.template as<std::byte>()}, type{host_type<T>()} {}
  Elements(Buffer<std::byte> untyped, const ElementType& elements)
      : bytes{std::move(untyped)}, type{host_type_of(elements)} {}

  std::uint64_t count() const { return bytes.size() / type.size; }
};

enum class ScanKind : bool { inclusive, exclusive };

KOINE_API void reduce(const Queue& queue, const Elements& input, const Elements& result,
                      const Operator& how);
KOINE_API void reduce_segments(const Queue& queue, const Elements& input, const Elements& offsets,
                               const Elements& output, const Operator& how);
KOINE_API void scan(const Queue& queue, const Elements& input, const Elements& output,
                    const Operator& how, ScanKind kind);
KOINE_API void copy_if(const Queue& queue, const Elements& input, const Elements& output,
                       const Buffer<std::uint64_t>& count, const Filter& filter);
KOINE_API std::uint64_t copy_if(const Queue& queue, const Elements& input, const Elements& output,
                                const Filter& filter);
/// `values` is null when there are only keys.
KOINE_API void sort(const Queue& queue, const Elements& keys, const Elements* values, HostType key,
                    const Order& order);

template <class Chosen, class Otherwise>
using ChosenOr = std::conditional_t<std::is_void_v<Chosen>, Otherwise, Chosen>;

struct AlgorithmBundle;

}  // namespace detail

/// Combines all of `input` into the one element of `result`.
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

/// `output[s]` combines the elements from `offsets[s]` up to `offsets[s + 1]`, so there is one more
/// offset than output. They are integers of 32 or 64 bits that never decrease.
template <class Element, class Offset, class Value>
void reduce_segments(const Queue& queue, const Buffer<Element>& input,
                     const Buffer<Offset>& offsets, const Buffer<Value>& output,
                     const Operator& how = {}) {
  detail::reduce_segments(queue, input, offsets, output, how);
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

/// Writes those that are kept to the start of `output`, in order, as far as they fit. The one
/// element of `count` gets how many are kept, whether they fit or not. An input that `output`
/// overlaps is copied first.
template <class Element, class Value>
void copy_if(const Queue& queue, const Buffer<Element>& input, const Buffer<Value>& output,
             const Buffer<std::uint64_t>& count, const Filter& filter = {}) {
  detail::copy_if(queue, input, output, count, filter);
}

/// The same, and waits for the count. It throws `out_of_range` if they did not all fit.
template <class Element, class Value>
std::uint64_t copy_if(const Queue& queue, const Buffer<Element>& input, const Buffer<Value>& output,
                      const Filter& filter = {}) {
  return detail::copy_if(queue, input, output, filter);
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

/// The kernels of some calls of these algorithms, compiled for any number of targets, so that the
/// same calls need no compiler, with this release or any later one. It is code, so load only one
/// that you would run as a program.
class KOINE_API PrecompiledAlgorithms {
 public:
  /// Those of every call that this process has made so far, on any device, with buffers of any
  /// size, empty ones too. The targets are as for `Binary::compile`.
  static PrecompiledAlgorithms compile(const std::vector<std::string>& targets);

  /// Bytes that are cut short, damaged or of a newer format throw `invalid_binary`.
  static PrecompiledAlgorithms from_file(const std::filesystem::path& path);
  static PrecompiledAlgorithms from_bytes(std::span<const std::byte> bytes);

  /// The whole file. They last as long as a copy of this handle does.
  std::span<const std::byte> bytes() const;
  /// Replaces the file in one step.
  void save(const std::filesystem::path& path) const;

  /// From now on, calls on any device look here before they build anything.
  void use() const;

 private:
  explicit PrecompiledAlgorithms(std::shared_ptr<const detail::AlgorithmBundle> bundle)
      : bundle_{std::move(bundle)} {}

  detail::Handle<const detail::AlgorithmBundle> bundle_;
};

}  // namespace koine
