#pragma once

#include <vector>

#include "runtime/backend/backend.hpp"

namespace koine::detail {

std::vector<Feature> features_of(const backend::Device& device);

}  // namespace koine::detail
