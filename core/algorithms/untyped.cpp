#include <koine/untyped_algorithms.hpp>

namespace koine::untyped {
namespace {

detail::Elements checked(const Elements& elements) {
  detail::Elements typed{elements.bytes};
  typed.type = Argument::typed(elements.bytes, elements.type).view().type;
  return typed;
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

void sort(const Queue& queue, const Elements& keys, const std::optional<Elements>& values,
          const Order& order, const std::optional<ElementType>& key) {
  const detail::Elements carried = values ? checked(*values) : detail::Elements{};
  detail::sort(queue, checked(keys), values ? &carried : nullptr,
               checked({{}, key.value_or(keys.type)}).type, order);
}

}  // namespace koine::untyped
