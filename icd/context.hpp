#pragma once

#include <map>

#include "platform.hpp"

namespace koine::icd {

class Context : public Counted<Context, _cl_context> {
 public:
  using Listener = void (*)(const char*, const void*, std::size_t, void*);

  Context(Properties<cl_context_properties> given, std::span<const cl_device_id> chosen,
          Listener listener, void* user_data);

  /// First, so that they are called last.
  Farewells farewells;
  const Properties<cl_context_properties> properties;

  const std::vector<cl_device_id>& devices() const { return devices_; }
  Device& device(std::size_t index) const { return static_cast<Device&>(*devices_[index]); }
  /// Refuses a device that is not of this context.
  std::size_t index_of(cl_device_id device) const;
  std::uint64_t max_buffer_size() const;

  /// Whether a call of the program's is there to be given a status.
  enum class Caller : bool { none, waiting };

  /// Tells the program's listener of the exception that is being handled, and gives its status.
  /// It is also printed if there is no caller, or a kernel went wrong: no status can say where.
  cl_int report_exception(Caller caller = Caller::waiting) noexcept;

  void add_queue(const std::shared_ptr<CommandQueue>& queue);
  /// Those on the host.
  std::vector<std::shared_ptr<CommandQueue>> queues();
  /// Keeps `object` until the queues have done the work that they have been given.
  void keep_for_queues(const std::shared_ptr<const void>& object);

  /// Where memory may move between devices, one command at a time is submitted in all the context.
  std::recursive_mutex submission_mutex;

  std::mutex default_queue_mutex;
  std::vector<std::weak_ptr<CommandQueue>> default_queues;  ///< By device.

  /// Shared virtual memory, by address.
  std::mutex svm_mutex;
  std::map<const std::byte*, std::pair<std::size_t, std::shared_ptr<std::byte>>> svm;
  /// The allocation that holds this address; empty if none does.
  std::span<const std::byte> svm_around(const void* address);

 private:
  std::vector<cl_device_id> devices_;
  Listener listener_;
  void* user_data_;

  std::mutex mutex_;
  std::vector<std::weak_ptr<CommandQueue>> queues_;
  std::exception_ptr last_reported_;
};

}  // namespace koine::icd
