#include "tuning/outputs.hpp"

#include "support/numbers.hpp"

namespace koine::tuning {
namespace {

/// The position of the first number that differs. A 3-vector's fourth lane does not count.
template <class T>
std::optional<std::size_t> first_difference(std::span<const std::byte> got,
                                            std::span<const std::byte> expected, bool has_padding,
                                            double tolerance) {
  const auto at = [](std::span<const std::byte> bytes, std::size_t i) {
    T value{};
    std::memcpy(&value, &bytes[i * sizeof value], sizeof value);
    return value;
  };
  const auto counts = [&](std::size_t i) { return !has_padding || i % 4 != 3; };
  const std::size_t count = got.size() / sizeof(T);
  double largest = 0;
  for (std::size_t i = 0; !std::is_integral_v<T> && i < count; ++i) {
    const auto x = static_cast<double>(at(expected, i));
    if (counts(i) && std::isfinite(x)) largest = std::max(largest, std::abs(x));
  }
  for (std::size_t i = 0; i < count; ++i) {
    if (at(got, i) == at(expected, i) || !counts(i)) continue;
    const auto x = static_cast<double>(at(got, i)), y = static_cast<double>(at(expected, i));
    const bool is_near = std::abs(x - y) <= tolerance * largest || (std::isnan(x) && std::isnan(y));
    if (std::is_integral_v<T> || !is_near) return i;
  }
  return {};
}

}  // namespace

Outputs::Outputs(const Queue& queue, const Signature& signature,
                 const std::vector<Argument>& arguments)
    : queue_{queue} {
  for (std::size_t i = 0; i < std::min(arguments.size(), signature.parameters.size()); ++i) {
    const Parameter& parameter = signature.parameters[i];
    const detail::ArgumentView view = arguments[i].view();
    if (parameter.kind != Parameter::Kind::global_pointer || parameter.is_const ||
        view.kind != detail::ArgumentView::Kind::buffer)
      continue;
    const Buffer<std::byte> buffer{*view.slice};
    if (buffer.empty()) continue;
    outputs_.push_back({parameter.name, parameter.type, buffer, {queue, buffer.size()}});
    queue.copy(buffer, outputs_.back().original);
  }
}

void Outputs::restore() const {
  for (const Output& output : outputs_) queue_.copy(output.original, output.buffer);
}

std::string Outputs::difference(double tolerance) {
  for (Output& output : outputs_) {
    std::vector<std::byte> result = queue_.read(output.buffer);
    if (!output.first_result) {
      output.first_result = std::move(result);
      continue;
    }
    const std::vector<std::byte>& expected = *output.first_result;
    if (std::memcmp(result.data(), expected.data(), result.size()) == 0) continue;

    // Structs are compared as bytes.
    const Scalar scalar =
        output.element.kind == Type::Kind::number ? output.element.scalar : Scalar::u8;
    const auto position = with_scalar_type(scalar, [&]<class T>(T) {
      return first_difference<T>(result, expected, output.element.lanes == 3, tolerance);
    });
    if (!position) continue;
    const std::size_t offset = *position * size_of(scalar);
    return formatted("{}[{}] has {} where the first variant left {}", output.name,
                     offset / std::max<std::uint64_t>(output.element.size, 1),
                     spelled(load_number(scalar, &result[offset])),
                     spelled(load_number(scalar, &expected[offset])));
  }
  return {};
}

}  // namespace koine::tuning
