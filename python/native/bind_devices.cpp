// Devices, and what belongs to the whole process.

#include "bindings.hpp"

namespace koine::python {
namespace {

nb::dict info_of(const Device& device) {
  constexpr std::array types{"gpu", "accelerator", "cpu"};
  const DeviceInfo& info = device.info();
  nb::dict facts;
  facts["backend"] = info.backend;
  facts["index"] = info.index;
  facts["name"] = text_of(info.name);
  facts["type"] = types.at(static_cast<std::size_t>(info.type));
  facts["vendor"] = text_of(info.vendor);
  facts["architecture"] = info.architecture;
  facts["driver_version"] = text_of(info.driver_version);
  facts["target"] = info.target;
  facts["compute_units"] = info.compute_units;
  facts["max_group_size"] = info.max_group_size;
  facts["sub_group_size"] = info.sub_group_size;
  facts["memory_size"] = info.memory_size;
  facts["max_buffer_size"] = info.max_buffer_size;
  facts["local_memory_size"] = info.local_memory_size;
  facts["has_fp16"] = info.has_fp16;
  facts["has_fp64"] = info.has_fp64;
  return facts;
}

void wait_for_device(const Device& device) {
  for (const SharedQueue& queue : TrackedQueue::all()) {
    if (queue->queue().device() == device) queue->wait();
  }
}

/// What has failed is left for the library to print as the process ends.
void prepare_for_exit(bool waits) {
  const std::vector<SharedQueue>& queues = *new std::vector{TrackedQueue::all()};
  try {
    for (const SharedQueue& queue : queues) {
      if (waits && !queue->is_being_recorded())
        await_interruptibly(queue->queue().record(Timing::off));
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): see above.
  } catch (const nb::python_error&) {
    note_exit();
    throw;
  }
  note_exit();
}

}  // namespace

void bind_devices(nb::module_& module) {
  nb::class_<Device>{module, "Device"}
      .def_static("select", &Device::select, Unlocked{})
      .def_static("all", &Device::all, Unlocked{})
      .def("info", info_of)
      .def("place",
           [](const Device& device) {
             const auto [kind, ordinal] = Place::of(device);
             return std::pair{static_cast<int>(kind), ordinal};
           })
      .def("wait", wait_for_device)
      .def("trim", &Device::trim, Unlocked{});

  module.def("version", version);
  module.def("start_trace", start_trace);
  module.def("stop_trace", [] {
    const Trace trace = stop_trace();
    return nb::make_tuple(text_of(trace.json), text_of(trace.profile));
  });
  module.def("await_all_queues", [] {
    for (const SharedQueue& queue : TrackedQueue::all()) queue->wait();
  });
  module.def("after_collection", [](nb::handle, nb::handle) { TrackedQueue::release_unused(); });
  module.def("prepare_for_exit", prepare_for_exit);
}

}  // namespace koine::python
