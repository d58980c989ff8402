#pragma once

// The parts of `koine._core`, which python/koine/_core.pyi declares.

#include <nanobind/stl/array.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "arguments.hpp"

namespace koine::python {

using Unlocked = nb::call_guard<nb::gil_scoped_release>;

void bind_devices(nb::module_& module);
void bind_queues(nb::module_& module);
void bind_arrays(nb::module_& module);
void bind_images(nb::module_& module);
void bind_programs(nb::module_& module);
void bind_graphs(nb::module_& module);
void bind_algorithms(nb::module_& module);
void bind_tuning(nb::module_& module);

/// The bytes of a contiguous array in the host's memory, for as long as that lasts.
std::span<std::byte> host_bytes_of(nb::handle array);

}  // namespace koine::python
