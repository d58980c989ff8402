#pragma once

#include <koine/device.hpp>
#include <koine/source.hpp>

#include "module/request.hpp"

namespace koine::detail {

module::Request request_for(const std::vector<Unit>& units, std::string_view target,
                            module::Request::Stage stage);

/// For a program that is to run here, so `KOINE_CHECK` and `KOINE_DEBUG` add their options.
module::Request request_for(const std::vector<Unit>& units, const Device& device);

/// For code that will not run under the eyes of Oclgrind.
void refuse_race_checks(const module::Request& request);

/// What those two ask for. Throws if `KOINE_CHECK` names no check.
std::vector<std::string> options_from_environment();

}  // namespace koine::detail
