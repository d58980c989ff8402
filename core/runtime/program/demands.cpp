#include "runtime/program/demands.hpp"

#include "runtime/memory/device_state.hpp"
#include "support/formatted.hpp"

namespace koine::detail {

std::optional<Error> excess_of(const module::Kernel& kernel, const DeviceState& device) {
  constexpr std::uint64_t room_for_hidden_parameters = 192;
  if (const std::uint64_t limit = device.info().local_memory_size; kernel.local_size > limit) {
    return Error{Error::Reason::local_memory,
                 formatted("'{}' declares {} bytes of local memory, but the limit on {} is {}",
                           kernel.signature.name, kernel.local_size, device.description(), limit)};
  }
  std::uint64_t bytes = 0;
  for (const Parameter& parameter : kernel.signature.parameters) {
    bytes += parameter.kind == Parameter::Kind::value ? parameter.type.size : sizeof(std::uint64_t);
  }
  const std::uint64_t limit = device.driver().traits.max_parameter_bytes;
  if (bytes + room_for_hidden_parameters <= limit) return std::nullopt;
  return Error{
      Error::Reason::parameter_size,
      formatted(
          "the parameters of '{}' take {} bytes, and with Koine's own pass the limit of {} on {}: "
          "pass large values in a buffer",
          kernel.signature.name, bytes, limit, device.description())};
}

}  // namespace koine::detail
