#pragma once

// The functions of <koine/algorithms.hpp>, for element types that are known only at run time.

#include <cstddef>
#include <koine/algorithms.hpp>
#include <koine/element_type.hpp>
#include <optional>

namespace koine::untyped {

/// A buffer that holds a whole number of elements of a type.
struct Elements {
  Buffer<std::byte> bytes;
  ElementType type;
};

KOINE_API void reduce(const Queue& queue, const Elements& input, const Elements& result,
                      const Operator& how = {});
KOINE_API void inclusive_scan(const Queue& queue, const Elements& input, const Elements& output,
                              const Operator& how = {});
KOINE_API void exclusive_scan(const Queue& queue, const Elements& input, const Elements& output,
                              const Operator& how = {});
KOINE_API void reduce_segments(const Queue& queue, const Elements& input, const Elements& offsets,
                               const Elements& output, const Operator& how = {});
KOINE_API void copy_if(const Queue& queue, const Elements& input, const Elements& output,
                       const Buffer<std::uint64_t>& count, const Filter& filter = {});
/// `key` is the type of `order.key`, if the elements are not their own keys.
KOINE_API void sort(const Queue& queue, const Elements& keys,
                    const std::optional<Elements>& values = {}, const Order& order = {},
                    const std::optional<ElementType>& key = {});

}  // namespace koine::untyped
