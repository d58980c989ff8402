#include <koine/untyped_algorithms.hpp>

namespace koine::untyped {
namespace {

/// Throws unless they are a whole number.
detail::Elements checked(const Elements& elements) {
  Argument::typed(elements.bytes, elements.type);
  return {elements.bytes, elements.type};
}

}  // namespace

void reduce(const Queue& queue, const Elements& input, const Elements& result,
            const Operator& how) {
  detail::reduce(queue, checked(input), checked(result), how);
}

void inclusive_scan(const Queue& queue, const Elements& input, const Elements& output,
                    const Operator& how) {
  detail::scan(queue, checked(input), checked(output), how, detail::ScanKind::inclusive);
}

void exclusive_scan(const Queue& queue, const Elements& input, const Elements& output,
                    const Operator& how) {
  detail::scan(queue, checked(input), checked(output), how, detail::ScanKind::exclusive);
}

void reduce_segments(const Queue& queue, const Elements& input, const Elements& offsets,
                     const Elements& output, const Operator& how) {
  detail::reduce_segments(queue, checked(input), checked(offsets), checked(output), how);
}

void copy_if(const Queue& queue, const Elements& input, const Elements& output,
             const Buffer<std::uint64_t>& count, const Filter& filter) {
  detail::copy_if(queue, checked(input), checked(output), count, filter);
}

void sort(const Queue& queue, const Elements& keys, const std::optional<Elements>& values,
          const Order& order, const std::optional<ElementType>& key) {
  const detail::Elements carried = values ? checked(*values) : detail::Elements{};
  detail::sort(queue, checked(keys), values ? &carried : nullptr,
               host_type_of(key.value_or(keys.type)), order);
}

}  // namespace koine::untyped
