#include <koine/error.hpp>

namespace koine {
namespace {

Error::Code code_of(Error::Reason reason) {
  using enum Error::Reason;
  switch (reason) {
    case argument_count:
    case argument_type:
    case argument_value:
    case misaligned:
    case wrong_device:
    case unknown_name:
    case dimensions:
    case required_group_size: return Error::Code::invalid_argument;
    case negative_size:
    case outside_memory:
    case global_size:
    case global_offset:
    case empty_group: return Error::Code::out_of_range;
    case group_shape:
    case group_size:
    case local_memory:
    case parameter_size: return Error::Code::limit_exceeded;
    case unspecified: break;
  }
  return Error::Code::internal;
}

}  // namespace

Error::Error(Code code, const std::string& message) : std::runtime_error{message}, code_{code} {}

Error::Error(Reason reason, const std::string& message)
    : std::runtime_error{message}, code_{code_of(reason)}, reason_{reason} {}

Error::~Error() = default;

}  // namespace koine
