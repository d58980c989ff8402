#pragma once

// The formats of Koine 0.1.0, which are read for ever and no longer written. Their readers are
// frozen: change one only to follow the structs that it fills. Both throw `module::Malformed`.

#include <string_view>

#include "module/kbin.hpp"

namespace koine::kbin::version1 {

inline constexpr std::string_view object_magic = "Koine object 1\n";

/// What follows the header of a .kbin of version 1.
Contents read_body(std::string_view body);

/// A whole compiled object or library of the OpenCL platform, from its `object_magic` on.
Contents read_object(std::string_view bytes);

}  // namespace koine::kbin::version1
