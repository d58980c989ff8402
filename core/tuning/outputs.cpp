#include "tuning/outputs.hpp"

#include "runtime/base/internals.hpp"
#include "runtime/memory/device_state.hpp"

namespace koine::tuning {

Outputs::Outputs(const Queue& queue, const Signature& signature,
                 const std::vector<Argument>& arguments)
    : queue_{queue} {
  using Kind = detail::ArgumentView::Kind;
  for (std::size_t i = 0; i < std::min(arguments.size(), signature.parameters.size()); ++i) {
    const Parameter& parameter = signature.parameters[i];
    const detail::ArgumentView view = arguments[i].view();
    const bool is_writable =
        parameter.kind == Parameter::Kind::global_pointer && !parameter.is_const;
    if (view.kind == Kind::image && parameter.is_written) {
      const auto image = detail::Internals::wrap<Image>(*view.resource);
      outputs_.push_back({parameter.name,
                          ElementLayout{image.info().format.number_type()},
                          image,
                          {queue, read(image)}});
    } else if (view.kind == Kind::address && is_writable && view.size != 0 &&
               detail::state_of(queue.device()).shared_heap().contains(view.bytes)) {
      const Shared shared{const_cast<std::byte*>(view.bytes), view.size};
      outputs_.push_back(
          {parameter.name, {parameter.type, signature}, shared, {queue, read(shared)}});
    } else if (view.kind == Kind::buffer && is_writable &&
               !Buffer<std::byte>{*view.slice}.empty()) {
      const Buffer<std::byte> buffer{*view.slice};
      outputs_.push_back(
          {parameter.name, {parameter.type, signature}, buffer, {queue, buffer.size()}});
      queue.copy(buffer, outputs_.back().original);
    }
  }
}

std::vector<std::byte> Outputs::read(const Memory& memory) const {
  if (const auto* buffer = std::get_if<Buffer<std::byte>>(&memory)) return queue_.read(*buffer);
  if (const auto* image = std::get_if<Image>(&memory)) return queue_.read<std::byte>(*image);
  queue_.wait();
  const Shared shared = std::get<Shared>(memory);
  return {shared.begin(), shared.end()};
}

void Outputs::restore() const {
  for (const Output& output : outputs_) {
    if (const auto* buffer = std::get_if<Buffer<std::byte>>(&output.memory)) {
      queue_.copy(output.original, *buffer);
    } else if (const auto* image = std::get_if<Image>(&output.memory)) {
      queue_.copy(output.original, *image);
    } else {
      std::ranges::copy(queue_.read(output.original), std::get<Shared>(output.memory).begin());
    }
  }
}

std::string Outputs::difference(const Tolerance& tolerance) {
  for (Output& output : outputs_) {
    std::vector<std::byte> result = read(output.memory);
    if (!output.first_result) {
      output.first_result = std::move(result);
    } else if (const auto place =
                   difference_between(output.layout, *output.first_result, result, tolerance)
                       .first_intolerable) {
      return formatted("{}[{}] has {} where the first variant left {}", output.name, place->index,
                       place->value, place->reference);
    }
  }
  return {};
}

}  // namespace koine::tuning
