#pragma once

#include <koine/device.hpp>
#include <koine/source.hpp>

#include "module/request.hpp"

namespace koine::detail {

module::Request request_for(const std::vector<Unit>& units, std::string_view target,
                            module::Request::Stage stage);

/// For what that device has. The units of a program that is to run come from `with_environment`.
module::Request request_for(const std::vector<Unit>& units, const Device& device);

/// For code that will not run under the eyes of Oclgrind.
void refuse_race_checks(const module::Request& request);

/// These words and headers, followed by those of `more`.
BuildOptions options_of(const std::vector<std::string>& words, const std::vector<Source>& headers,
                        const BuildOptions& more = {});

/// With the options that `KOINE_CHECK` and `KOINE_DEBUG` ask for.
std::vector<Unit> with_environment(std::vector<Unit> units);

/// What those two ask for. Throws if `KOINE_CHECK` names no check.
std::vector<std::string> options_from_environment();

enum class Optimization : std::uint8_t { automatic, off, forced };

/// What `KOINE_OPTIMIZE` asks for. Throws if it is none of the three.
Optimization optimization_from_environment();

/// Whether the optimiser takes on a program that is built now, with these options.
bool may_optimize(const module::Options& options, const DeviceInfo& device, Optimization wanted);

}  // namespace koine::detail
