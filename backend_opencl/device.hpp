#pragma once

#include <map>
#include <mutex>

#include "api.hpp"
#include "runtime/backend/backend.hpp"

namespace koine::backend::opencl {

/// A buffer, or else shared virtual memory at `address`.
struct ClMemory final : Memory {
  Owned<cl_mem> buffer;
  Owned<void*> mapping_or_shared;

  Native native() const override { return std::bit_cast<Native>(buffer.get()); }
};

inline cl_mem buffer_of(const Memory& memory) {
  return static_cast<const ClMemory&>(memory).buffer.get();
}

class ClDevice;

class ClFunction final : public Function {
 public:
  ClFunction(const Api& api, cl_program program, std::string symbol);

  cl_kernel handle() const { return plain_.get(); }
  void launch(cl_command_queue queue, const Launch& launch);

 private:
  Owned<cl_kernel> make_kernel() const;
  cl_kernel kernel_for(const Launch& launch);
  void set_operand(cl_kernel kernel, cl_uint index, const Operand& operand) const;

  const Api& api_;
  cl_program program_;  ///< `plain_` keeps it.
  std::string symbol_;
  std::string doing_;
  std::mutex mutex_;        ///< A kernel object holds its arguments.
  Owned<cl_kernel> plain_;  ///< For launches with no shared memory.
  /// By which operands are shared memory, and last by whether the launch lists more.
  std::map<std::vector<bool>, Owned<cl_kernel>> sharing_;
};

class ClDevice final : public Device {
 public:
  /// Without a context of the program's own, it makes one.
  ClDevice(const Api& api, cl_platform_id platform, cl_device_id id,
           Owned<cl_context> context = {});

  const Api& api() const { return api_; }
  cl_device_id id() const { return id_; }
  cl_context context();
  /// Unlike `context`, it makes none.
  bool uses(cl_context other) {
    const std::lock_guard lock{mutex_};
    return context_.get() == other;
  }
  /// Build options that tell the intrinsics about this device.
  const std::string& own_options() const { return own_options_; }
  /// Text that goes in front of every program.
  const char* own_preface() const { return own_preface_; }
  /// The driver gives one small size as every kernel's largest group, but runs larger ones.
  bool understates_group_sizes() const { return is_nvidia_ || is_mesa_; }
  /// Mesa 22.3's `clFinish` waits only for the commands since the last flush.
  bool forgets_flushed_work() const { return is_mesa_; }
  /// Far into a buffer, the driver's fills fault and its rectangular copies miss their place.
  bool has_32_bit_offsets() const { return is_nvidia_; }

  std::unique_ptr<Memory> allocate(Memory::Kind kind, std::uint64_t size) override;
  std::unique_ptr<Memory> view(std::span<std::byte> bytes) override;
  std::unique_ptr<Code> load(const module::CodeUnit& unit,
                             const std::string& driver_options) override;
  std::unique_ptr<Stream> make_stream() override;
  std::unique_ptr<Stream> adopt_stream(Native queue) override;
  std::unique_ptr<Marker> adopt_marker(Native event) override;
  std::pair<std::unique_ptr<Memory>, std::uint64_t> adopt_memory(Native buffer) override;
  /// Throws unless it is this device's. `type` is that of the object whose context it is.
  void check_context(cl_context of_object, std::string_view type);
  Native native_context() override { return std::bit_cast<Native>(context()); }
  std::byte* map(const Memory& memory, std::uint64_t offset, std::uint64_t size) override;
  void unmap(const Memory& memory, std::byte* mapped) override;

 private:
  template <class Value>
  Value property(cl_device_info name) const {
    return api_.query<Value>(api_.get_device_info, id_, name);
  }

  void describe();
  void describe_hardware(const std::function<bool(const std::string&)>& has_extension);
  Sharing find_sharing() const;
  std::unique_ptr<Memory> allocate_shared(Memory::Kind kind, std::uint64_t size);
  /// For maps, which block.
  cl_command_queue service_queue();

  const Api& api_;
  cl_platform_id platform_;
  cl_device_id id_;
  std::string own_options_;
  const char* own_preface_ = "\n";
  bool is_mesa_ = false;
  bool is_nvidia_ = false;

  std::mutex mutex_;
  Owned<cl_context> context_;
  Owned<cl_command_queue> service_queue_;
};

}  // namespace koine::backend::opencl
