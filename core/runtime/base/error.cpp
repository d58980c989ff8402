#include <koine/error.hpp>

namespace koine {

Error::Error(Code code, const std::string& message) : std::runtime_error{message}, code_{code} {}

Error::~Error() = default;

}  // namespace koine
