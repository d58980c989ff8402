#include "context.hpp"

#include <cstdio>

#include "queue.hpp"
#include "support/os/exit.hpp"

namespace koine::icd {
namespace {

Properties<cl_context_properties> context_properties(const cl_context_properties* list) {
  Properties<cl_context_properties> properties{
      list, {CL_CONTEXT_PLATFORM, CL_CONTEXT_INTEROP_USER_SYNC}, CL_INVALID_PROPERTY};
  const auto own = reinterpret_cast<cl_context_properties>(cl_platform_id{&Platform::instance()});
  require(properties.value_or(CL_CONTEXT_PLATFORM, own) == own, CL_INVALID_PLATFORM);
  const auto synchronizes = properties.value_or(CL_CONTEXT_INTEROP_USER_SYNC, CL_FALSE);
  require(synchronizes == CL_FALSE || synchronizes == CL_TRUE, CL_INVALID_PROPERTY);
  return properties;
}

cl_context create_context(const cl_context_properties* list, cl_uint count,
                          const cl_device_id* devices, Context::Listener listener,
                          void* user_data) {
  auto properties = context_properties(list);
  require(devices != nullptr && count > 0, CL_INVALID_VALUE);
  return Context::make(std::move(properties), std::span{devices, count}, listener, user_data)
      ->retain();
}

cl_context create_context_from_type(const cl_context_properties* list, cl_device_type type,
                                    Context::Listener listener, void* user_data) {
  auto properties = context_properties(list);
  return Context::make(std::move(properties), Platform::devices_of(type), listener, user_data)
      ->retain();
}

void get_context_info(Reply reply, cl_context handle, cl_context_info name) {
  const Context& context = checked(handle);
  switch (name) {
    case CL_CONTEXT_REFERENCE_COUNT: return reply.value<cl_uint>(context.reference_count());
    case CL_CONTEXT_NUM_DEVICES: return reply.value<cl_uint>(context.devices().size());
    case CL_CONTEXT_DEVICES: return reply.list(context.devices());
    case CL_CONTEXT_PROPERTIES: return reply.list(context.properties.words());
    default: throw Refusal{CL_INVALID_VALUE};
  }
}

void set_context_callback(cl_context context, void (*function)(cl_context, void*),
                          void* user_data) {
  checked(context).farewells.add(function, context, user_data);
}

}  // namespace

Context::Context(Properties<cl_context_properties> given, std::span<const cl_device_id> chosen,
                 Listener listener, void* user_data)
    : properties{std::move(given)}, listener_{listener}, user_data_{user_data} {
  require(listener != nullptr || user_data == nullptr, CL_INVALID_VALUE);
  for (cl_device_id device : chosen) {
    checked(device);
    if (std::ranges::count(devices_, device) == 0) devices_.push_back(device);
  }
  default_queues.resize(devices_.size());
}

std::size_t Context::index_of(cl_device_id device) const {
  const auto found = std::ranges::find(devices_, device);
  require(found != devices_.end(), CL_INVALID_DEVICE);
  return found - devices_.begin();
}

std::uint64_t Context::max_buffer_size() const {
  std::uint64_t most = 0;
  for (std::size_t i = 0; i < devices_.size(); ++i) {
    most = std::max(most, device(i).max_buffer_size());
  }
  return most;
}

cl_int Context::report_exception(Caller caller) noexcept {
  std::unique_lock lock{mutex_};
  // Every event after a fault may carry it.
  const bool is_new =
      std::exchange(last_reported_, std::current_exception()) != std::current_exception();
  lock.unlock();
  try {
    throw;
  } catch (const Error& error) {
    const bool is_check = error.code() == Error::Code::failed_check;
    const bool is_printed =
        is_check || error.code() == Error::Code::kernel_fault || caller == Caller::none;
    if (is_new && is_printed) {
      std::fprintf(stderr, "%s%s\n", is_check ? "" : "koine: ", error.what());
      if (is_check) os::fail_at_exit();
    }
    if (is_new && listener_ != nullptr) listener_(error.what(), nullptr, 0, user_data_);
    return is_new && !is_printed ? explained_status() : status_of_exception();
  } catch (...) {
    return status_of_exception();
  }
}

void Context::add_queue(const std::shared_ptr<CommandQueue>& queue) {
  const std::lock_guard lock{mutex_};
  std::erase_if(queues_, [](const auto& known) { return known.expired(); });
  queues_.push_back(queue);
}

std::vector<std::shared_ptr<CommandQueue>> Context::queues() {
  std::vector<std::shared_ptr<CommandQueue>> live;
  const std::lock_guard lock{mutex_};
  for (const auto& known : queues_) {
    if (auto queue = known.lock()) live.push_back(std::move(queue));
  }
  return live;
}

void Context::keep_for_queues(const std::shared_ptr<const void>& object) {
  for (const auto& queue : queues()) queue->keep_for_work(object);
}

std::span<const std::byte> Context::svm_around(const void* address) {
  const auto* byte = static_cast<const std::byte*>(address);
  const std::lock_guard lock{svm_mutex};
  const auto after = svm.upper_bound(byte);
  if (after == svm.begin()) return {};
  const std::span before{std::prev(after)->first, std::prev(after)->second.first};
  return before.first(byte < before.data() + before.size() ? before.size() : 0);
}

void add_context_entries(cl_icd_dispatch& table) {
  table.clCreateContext = entry<create_context>;
  table.clCreateContextFromType = entry<create_context_from_type>;
  table.clRetainContext = entry<retain_object<_cl_context>>;
  table.clReleaseContext = entry<release_object<_cl_context>>;
  table.clGetContextInfo = entry<get_context_info>;
  table.clSetContextDestructorCallback = entry<set_context_callback>;
}

}  // namespace koine::icd
