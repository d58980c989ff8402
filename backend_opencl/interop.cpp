// koine/interop/opencl.hpp.

#include "runtime/api/interop.hpp"

#include <koine/interop/opencl.hpp>
#include <map>

#include "device.hpp"
#include "runtime/base/internals.hpp"
#include "runtime/memory/device_state.hpp"

namespace koine {
namespace {

using backend::opencl::ClDevice;
using detail::Code;
using detail::fail;

ClDevice& cl_device_of(const Device& device) {
  return static_cast<ClDevice&>(detail::device_of_backend("opencl", device).driver());
}

/// One of Koine's devices whose functions take this handle: the loader's, or its own driver's.
template <class Handle>
Device device_that_knows(Handle* handle) {
  if (handle == nullptr) fail(Code::invalid_argument, "an OpenCL handle is null");
  for (const Device& device : backend_info("opencl").devices) {
    const cl_icd_dispatch* table = cl_device_of(device).api().library.table;
    if (table == nullptr || table == *reinterpret_cast<const cl_icd_dispatch* const*>(handle)) {
      return device;
    }
  }
  fail(Code::invalid_argument, "an OpenCL handle is of a driver that Koine is not using");
}

}  // namespace

opencl::Memory detail::opencl_memory(const Slice& slice, std::size_t element_size) {
  const backend::Memory* memory = shared_memory("opencl", slice);
  if (memory == nullptr) return {};
  if (slice.offset % element_size != 0) {
    fail(Code::invalid_argument,
         "this buffer starts {} bytes into its cl_mem, which is no whole number of {}-byte "
         "elements; take the memory of as<std::byte>()",
         slice.offset, element_size);
  }
  return {backend::opencl::buffer_of(*memory), slice.offset / element_size};
}

void ClDevice::check_context(cl_context of_object, std::string_view type) {
  if (of_object == context()) return;
  fail(Error::Code::invalid_argument,
       "the {} is of another context than {}; opencl::device_from gives that context's device",
       type, info.name);
}

std::pair<std::unique_ptr<backend::Memory>, std::uint64_t> ClDevice::adopt_memory(Native buffer) {
  auto* const handle = std::bit_cast<cl_mem>(buffer);
  if (handle == nullptr || api_.query<cl_mem_object_type>(api_.get_buffer_info, handle,
                                                          CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER) {
    fail(Error::Code::invalid_argument, "the cl_mem is no buffer");
  }
  check_context(api_.query<cl_context>(api_.get_buffer_info, handle, CL_MEM_CONTEXT), "cl_mem");
  const auto size = api_.query<std::size_t>(api_.get_buffer_info, handle, CL_MEM_SIZE);
  auto adopted = std::make_unique<backend::opencl::ClMemory>();
  api_.call("use a buffer", api_.retain_buffer, handle);
  adopted->buffer = backend::opencl::Api::own(handle, api_.release_buffer);
  return {std::move(adopted), size};
}

detail::Slice detail::adopt_opencl_memory(const Device& device, cl_mem memory) {
  auto [adopted, size] = cl_device_of(device).adopt_memory(std::bit_cast<Native>(memory));
  return adopt_memory(state_of(device), std::move(adopted), 0, size);
}

cl_context opencl::context_of(const Device& device) { return cl_device_of(device).context(); }

cl_device_id opencl::id_of(const Device& device) { return cl_device_of(device).id(); }

cl_command_queue opencl::queue_of(const Queue& queue) {
  return std::bit_cast<cl_command_queue>(detail::native_stream("opencl", queue));
}

cl_event opencl::event_of(const Event& event) {
  return std::bit_cast<cl_event>(detail::native_event("opencl", event));
}

Event opencl::event_from(const Device& device, cl_event event) {
  ClDevice& driver = cl_device_of(device);
  // No context of another driver's is this device's.
  if (&cl_device_of(device_that_knows(event)).api() != &driver.api())
    driver.check_context(nullptr, "cl_event");
  return detail::adopt_event("opencl", device, std::bit_cast<detail::Native>(event));
}

Device opencl::device_from(cl_context context, cl_device_id id) {
  const Device first = device_that_knows(context);
  const auto& api = cl_device_of(first).api();
  if (std::ranges::count(
          api.query<std::vector<cl_device_id>>(api.get_context_info, context, CL_CONTEXT_DEVICES),
          id) == 0) {
    fail(Code::invalid_argument, "the cl_device_id is not of that cl_context");
  }
  std::uint32_t index = 0;
  for (const Device& own : backend_info("opencl").devices) {
    if (id_of(own) != id) continue;
    if (cl_device_of(own).uses(context)) return own;
    index = own.info().index;
  }

  // Never destroyed, as no device is.
  static auto& adopted = *new std::map<std::pair<cl_context, cl_device_id>, Device>;
  static auto& mutex = *new std::mutex;
  const std::lock_guard lock{mutex};
  if (const auto known = adopted.find({context, id}); known != adopted.end()) return known->second;
  auto* const platform = api.query<cl_platform_id>(api.get_device_info, id, CL_DEVICE_PLATFORM);
  api.call("use a context", api.retain_context, context);
  auto driver = std::make_unique<ClDevice>(api, platform, id,
                                           backend::opencl::Api::own(context, api.release_context));
  driver->info.backend = "opencl";
  driver->info.index = index;
  auto& state = *new detail::DeviceState{detail::state_of(first).backend(), std::move(driver)};
  return adopted.emplace(std::pair{context, id}, detail::Internals::wrap<Device>(state))
      .first->second;
}

Queue opencl::queue_from(cl_command_queue queue) {
  const auto& api = cl_device_of(device_that_knows(queue)).api();
  const Device device =
      device_from(api.query<cl_context>(api.get_queue_info, queue, CL_QUEUE_CONTEXT),
                  api.query<cl_device_id>(api.get_queue_info, queue, CL_QUEUE_DEVICE));
  return detail::adopt_stream("opencl", device, std::bit_cast<detail::Native>(queue));
}

}  // namespace koine
