#pragma once

#include <hip/hip_runtime_api.h>

#include <new>

#include "runtime/backend/backend.hpp"
#include "runtime/backend/driver_function.hpp"

namespace koine::backend::hip {

/// The runtime's functions, as `StreamDevice` wants them. They are the same from ROCm 5 to 7.
struct Api : CheckedCalls<Api> {
  explicit Api(const os::SharedLibrary& runtime) : library{runtime} {}

  using StreamHandle = hipStream_t;
  using EventHandle = hipEvent_t;
  using ModuleHandle = hipModule_t;
  using FunctionHandle = hipFunction_t;
  using GraphHandle = hipGraph_t;
  using ExecutableHandle = hipGraphExec_t;
  using NodeHandle = hipGraphNode_t;
  using CaptureStatus = hipStreamCaptureStatus;
  using KernelNode = hipKernelNodeParams;

  static constexpr auto success = hipSuccess;
  static constexpr auto not_ready = hipErrorNotReady;
  static constexpr auto would_spoil_capture = hipErrorStreamCaptureImplicit;
  static constexpr auto max_threads_attribute = HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
  static constexpr auto shared_size_attribute = HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES;
  static constexpr auto private_size_attribute = HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES;
  static constexpr auto relaxed_capture = hipStreamCaptureModeRelaxed;
  static constexpr unsigned non_blocking_stream = hipStreamNonBlocking;
  static constexpr unsigned untimed_event = hipEventDisableTiming;
  static constexpr bool may_launch_without_context = false;
  static constexpr bool has_early_launches = false;
  /// Only its plain copies fall back on the host where GPUs have no access to each other.
  static constexpr bool copies_rows_between_devices = false;
  /// Each update of a node takes some 300 bytes until the graph is destroyed.
  static constexpr bool keeps_graph_updates = true;
  /// Every function may use all the local memory.
  static constexpr std::uint64_t plain_local_limit = UINT64_MAX;

  os::SharedLibrary library;
  KOINE_DRIVER_FUNCTION(init, hipInit);
  KOINE_DRIVER_FUNCTION(get_version, hipRuntimeGetVersion);
  KOINE_DRIVER_FUNCTION(get_error_name, hipGetErrorName);
  KOINE_OPTIONAL_DRIVER_FUNCTION(get_device_uuid, hipDeviceGetUuid);
  KOINE_DRIVER_FUNCTION(count_devices, hipGetDeviceCount);
  // ROCm 6 changed the structure and gave the function a new symbol, but kept the old one.
  KOINE_DRIVER_FUNCTION(get_properties, hipGetDeviceProperties);
  KOINE_DRIVER_FUNCTION(get_device, hipGetDevice);
  KOINE_DRIVER_FUNCTION(set_device, hipSetDevice);

  // The header overloads these three with templates.
  DriverFunction<hipError_t(void**, std::size_t)> allocate_device{library, "hipMalloc"};
  DriverFunction<hipError_t(void**, std::size_t, unsigned)> allocate_pinned{library,
                                                                            "hipHostMalloc"};
  DriverFunction<hipError_t(void**, std::size_t, unsigned)> allocate_managed{library,
                                                                             "hipMallocManaged"};
  KOINE_DRIVER_FUNCTION(free_device, hipFree);
  KOINE_DRIVER_FUNCTION(free_pinned, hipHostFree);
  KOINE_DRIVER_FUNCTION(copy_1d, hipMemcpyAsync);
  KOINE_DRIVER_FUNCTION(copy_2d, hipMemcpy2DAsync);
  KOINE_DRIVER_FUNCTION(fill_8, hipMemsetD8Async);
  KOINE_DRIVER_FUNCTION(fill_16, hipMemsetD16Async);
  KOINE_DRIVER_FUNCTION(fill_32, hipMemsetD32Async);
  KOINE_OPTIONAL_DRIVER_FUNCTION(prefetch, hipMemPrefetchAsync);

  KOINE_DRIVER_FUNCTION(create_stream, hipStreamCreateWithFlags);
  KOINE_DRIVER_FUNCTION(destroy_stream, hipStreamDestroy);
  KOINE_DRIVER_FUNCTION(wait_for_stream, hipStreamSynchronize);
  KOINE_DRIVER_FUNCTION(make_stream_wait, hipStreamWaitEvent);
  KOINE_DRIVER_FUNCTION(create_event, hipEventCreateWithFlags);
  KOINE_DRIVER_FUNCTION(destroy_event, hipEventDestroy);
  KOINE_DRIVER_FUNCTION(record_event, hipEventRecord);
  KOINE_DRIVER_FUNCTION(query_event, hipEventQuery);
  KOINE_DRIVER_FUNCTION(wait_for_event, hipEventSynchronize);
  KOINE_DRIVER_FUNCTION(time_events, hipEventElapsedTime);

  KOINE_DRIVER_FUNCTION(load_module, hipModuleLoadData);
  KOINE_DRIVER_FUNCTION(unload_module, hipModuleUnload);
  KOINE_DRIVER_FUNCTION(get_function, hipModuleGetFunction);
  KOINE_DRIVER_FUNCTION(get_function_attribute, hipFuncGetAttribute);
  KOINE_DRIVER_FUNCTION(launch, hipModuleLaunchKernel);

  KOINE_OPTIONAL_DRIVER_FUNCTION(begin_capture, hipStreamBeginCapture);
  KOINE_OPTIONAL_DRIVER_FUNCTION(end_capture, hipStreamEndCapture);
  KOINE_OPTIONAL_DRIVER_FUNCTION(get_capture_info, hipStreamGetCaptureInfo_v2);
  // Older headers lack it.
  DriverFunction<hipError_t(hipStreamCaptureMode*)> exchange_capture_mode{
      library, "hipThreadExchangeStreamCaptureMode", Need::optional};
  KOINE_OPTIONAL_DRIVER_FUNCTION(instantiate, hipGraphInstantiateWithFlags);
  KOINE_OPTIONAL_DRIVER_FUNCTION(set_kernel_node, hipGraphExecKernelNodeSetParams);
  KOINE_OPTIONAL_DRIVER_FUNCTION(launch_graph, hipGraphLaunch);
  KOINE_OPTIONAL_DRIVER_FUNCTION(destroy_graph, hipGraphDestroy);
  KOINE_OPTIONAL_DRIVER_FUNCTION(destroy_executable, hipGraphExecDestroy);

  struct Context {
    Context(const Api&, int device) : ordinal{device} {}
    int ordinal;
  };

  class Scope {
   public:
    Scope(const Api& api, const Context& context, std::nothrow_t) : api_{api} {
      status_ = api.get_device(&previous_);
      if (status_ != success || previous_ == context.ordinal) return;
      status_ = api.set_device(context.ordinal);
      must_restore_ = status_ == success;
    }
    Scope(const Api& api, const Context& context) : Scope{api, context, std::nothrow} {
      api.check(status_, "use the device", api.set_device.name());
    }
    Scope(const Scope&) = delete;
    ~Scope() {
      if (must_restore_) (void)api_.set_device(previous_);
    }

   private:
    const Api& api_;
    int previous_ = 0;
    hipError_t status_;
    bool must_restore_ = false;
  };

  static bool is_wrong_context(hipError_t) { return false; }
  static Error::Code code_for(hipError_t status);
  std::string name_of(hipError_t status) const { return get_error_name(status); }
  bool has_graphs() const;

  static void* device_pointer(std::uint64_t address) { return pointer_to(address); }
  std::uint64_t allocate(Memory::Kind kind, std::uint64_t size) const;
  void free(Memory::Kind kind, std::uint64_t address) const;
  void copy(std::uint64_t target, std::uint64_t source, std::uint64_t size,
            hipStream_t stream) const;
  void copy_rows(std::uint64_t target, std::uint64_t target_pitch, std::uint64_t source,
                 std::uint64_t source_pitch, std::uint64_t width, std::uint64_t rows,
                 hipStream_t stream) const;
  void allow_dynamic_local(hipFunction_t, std::uint64_t) const {}
  static KernelNode kernel_node(hipFunction_t function, const std::array<unsigned, 3>& groups,
                                const std::array<unsigned, 3>& threads, unsigned local_size,
                                void** parameters);
};

}  // namespace koine::backend::hip
