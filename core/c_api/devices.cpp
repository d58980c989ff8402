// Devices, queues and events.

#include <deque>
#include <mutex>

#include "c_api/boundary.hpp"
#include "support/os/fork.hpp"

using namespace koine::c_api;

namespace {

static_assert(KOINE_DEVICE_CPU == static_cast<int>(koine::DeviceInfo::Type::cpu));

/// Each device has one, so that callers can compare them.
koine_device* handle_of(const koine::Device& device) {
  static auto& handles = *new std::deque<koine_device>;
  const std::lock_guard lock{koine::os::table_mutex()};
  const auto known = std::ranges::find(handles, device, &koine_device::device);
  return known != handles.end() ? &*known : &handles.emplace_back(koine_device{device});
}

}  // namespace

koine_status koine_device_select(const char* backend, const char* name, koine_device** device) {
  return guarded([&] {
    required(device, "device") = nullptr;
    *device = handle_of(koine::Device::select(or_empty(backend), or_empty(name)));
  });
}

koine_status koine_device_list(const char* backend, size_t room, koine_device** devices,
                               size_t* count) {
  return guarded([&] {
    required(count, "count") = 0;
    if (room > 0) required(devices, "devices");
    const std::vector<koine::Device> all = koine::Device::all(or_empty(backend));
    for (std::size_t i = 0; i < std::min(room, all.size()); ++i) devices[i] = handle_of(all[i]);
    *count = all.size();
  });
}

koine_status koine_device_get_info(const koine_device* device, koine_device_info* info) {
  return guarded([&] {
    const koine::DeviceInfo& own = required(device, "device").device.info();
    write_struct(info, "info",
                 {.backend = own.backend.c_str(),
                  .name = own.name.c_str(),
                  .vendor = own.vendor.c_str(),
                  .driver_version = own.driver_version.c_str(),
                  .target = own.target.c_str(),
                  .memory_size = own.memory_size,
                  .max_buffer_size = own.max_buffer_size,
                  .local_memory_size = own.local_memory_size,
                  .index = own.index,
                  .type = static_cast<std::int32_t>(own.type),
                  .compute_units = own.compute_units,
                  .max_group_size = own.max_group_size,
                  .sub_group_size = own.sub_group_size,
                  .has_fp64 = own.has_fp64});
  });
}

koine_status koine_queue_create(const koine_device* device, koine_queue** queue) {
  return create(queue, [&] { return koine::Queue{required(device, "device").device}; });
}

void koine_queue_release(koine_queue* queue) { delete queue; }

koine_status koine_queue_wait(koine_queue* queue) {
  return guarded([&] { required(queue, "queue").queue.wait(); });
}

koine_status koine_queue_record(koine_queue* queue, int32_t is_timed, koine_event** event) {
  return create(event, [&] {
    return required(queue, "queue").queue.record(is_timed ? koine::Timing::on : koine::Timing::off);
  });
}

koine_status koine_queue_wait_for(koine_queue* queue, const koine_event* event) {
  return guarded([&] { required(queue, "queue").queue.wait_for(required(event, "event").event); });
}

koine_status koine_queue_print_to(koine_queue* queue, koine_print_receiver receiver,
                                  void* user_data) {
  return guarded([&] {
    required(receiver, "receiver");
    required(queue, "queue").queue.print_to([=](std::string_view text) {
      receiver(text.data(), text.size(), user_data);
    });
  });
}

void koine_event_release(koine_event* event) { delete event; }

koine_status koine_event_wait(const koine_event* event) {
  return guarded([&] { required(event, "event").event.wait(); });
}

koine_status koine_event_is_complete(const koine_event* event, int32_t* is_complete) {
  return guarded(
      [&] { required(is_complete, "is_complete") = required(event, "event").event.is_complete(); });
}

koine_status koine_event_seconds_between(const koine_event* start, const koine_event* end,
                                         double* seconds) {
  return guarded([&] {
    required(seconds, "seconds") =
        required(end, "end").event.since(required(start, "start").event).count();
  });
}
