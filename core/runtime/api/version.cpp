#include <koine/device.hpp>

namespace koine {

std::string_view version() { return KOINE_VERSION; }

}  // namespace koine
