#pragma once

#include <cuda.h>

#include <new>

#include "runtime/backend/backend.hpp"
#include "runtime/backend/driver_function.hpp"

namespace koine::backend::cuda {

class TextureArray;

/// The driver's functions, as `StreamDevice` wants them.
struct Api : CheckedCalls<Api> {
  explicit Api(const os::SharedLibrary& driver) : library{driver} {}

  using StreamHandle = CUstream;
  using EventHandle = CUevent;
  using ModuleHandle = CUmodule;
  using FunctionHandle = CUfunction;
  using GraphHandle = CUgraph;
  using ExecutableHandle = CUgraphExec;
  using NodeHandle = CUgraphNode;
  using CaptureStatus = CUstreamCaptureStatus;
  using TextureCopy = TextureArray;
  using KernelNode = CUDA_KERNEL_NODE_PARAMS_v1;

  static constexpr auto success = CUDA_SUCCESS;
  static constexpr auto not_ready = CUDA_ERROR_NOT_READY;
  static constexpr auto would_spoil_capture = CUDA_ERROR_STREAM_CAPTURE_IMPLICIT;
  static constexpr auto max_threads_attribute = CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
  static constexpr auto shared_size_attribute = CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES;
  static constexpr auto private_size_attribute = CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES;
  static constexpr auto relaxed_capture = CU_STREAM_CAPTURE_MODE_RELAXED;
  static constexpr unsigned non_blocking_stream = CU_STREAM_NON_BLOCKING;
  static constexpr unsigned untimed_event = CU_EVENT_DISABLE_TIMING;
  static constexpr bool may_launch_without_context = true;
  static constexpr bool has_early_launches = true;
  static constexpr bool copies_rows_between_devices = true;
  static constexpr bool keeps_graph_updates = false;
  /// A function has to ask for more.
  static constexpr std::uint64_t plain_local_limit = 48 << 10;

  os::SharedLibrary library;
  KOINE_DRIVER_FUNCTION(init, cuInit);
  KOINE_DRIVER_FUNCTION(get_version, cuDriverGetVersion);
  KOINE_DRIVER_FUNCTION(get_error_name, cuGetErrorName);
  KOINE_DRIVER_FUNCTION(count_devices, cuDeviceGetCount);
  KOINE_DRIVER_FUNCTION(get_device, cuDeviceGet);
  KOINE_DRIVER_FUNCTION(get_device_name, cuDeviceGetName);
  KOINE_DRIVER_FUNCTION(get_device_attribute, cuDeviceGetAttribute);
  KOINE_DRIVER_FUNCTION(get_device_memory, cuDeviceTotalMem);
  KOINE_DRIVER_FUNCTION(get_device_uuid, cuDeviceGetUuid);
  KOINE_DRIVER_FUNCTION(retain_context, cuDevicePrimaryCtxRetain);
  KOINE_DRIVER_FUNCTION(get_context, cuCtxGetCurrent);
  KOINE_DRIVER_FUNCTION(set_context, cuCtxSetCurrent);

  KOINE_DRIVER_FUNCTION(allocate_device, cuMemAlloc);
  KOINE_DRIVER_FUNCTION(allocate_pinned, cuMemHostAlloc);
  KOINE_DRIVER_FUNCTION(allocate_managed, cuMemAllocManaged);
  KOINE_DRIVER_FUNCTION(free_device, cuMemFree);
  KOINE_DRIVER_FUNCTION(free_pinned, cuMemFreeHost);
  KOINE_DRIVER_FUNCTION(copy_1d, cuMemcpyAsync);
  KOINE_DRIVER_FUNCTION(copy_2d, cuMemcpy2DAsync);
  KOINE_DRIVER_FUNCTION(fill_8, cuMemsetD8Async);
  KOINE_DRIVER_FUNCTION(fill_16, cuMemsetD16Async);
  KOINE_DRIVER_FUNCTION(fill_32, cuMemsetD32Async);

  KOINE_DRIVER_FUNCTION(create_stream, cuStreamCreate);
  KOINE_DRIVER_FUNCTION(destroy_stream, cuStreamDestroy);
  KOINE_DRIVER_FUNCTION(wait_for_stream, cuStreamSynchronize);
  KOINE_DRIVER_FUNCTION(make_stream_wait, cuStreamWaitEvent);
  KOINE_DRIVER_FUNCTION(create_event, cuEventCreate);
  KOINE_DRIVER_FUNCTION(destroy_event, cuEventDestroy);
  KOINE_DRIVER_FUNCTION(record_event, cuEventRecord);
  KOINE_DRIVER_FUNCTION(query_event, cuEventQuery);
  KOINE_DRIVER_FUNCTION(wait_for_event, cuEventSynchronize);

  KOINE_DRIVER_FUNCTION(load_module, cuModuleLoadData);
  KOINE_DRIVER_FUNCTION(unload_module, cuModuleUnload);
  KOINE_DRIVER_FUNCTION(get_function, cuModuleGetFunction);
  KOINE_DRIVER_FUNCTION(get_function_attribute, cuFuncGetAttribute);
  KOINE_DRIVER_FUNCTION(set_function_attribute, cuFuncSetAttribute);
  KOINE_DRIVER_FUNCTION(launch, cuLaunchKernel);
  KOINE_OPTIONAL_DRIVER_FUNCTION(launch_with_attributes, cuLaunchKernelEx);

  KOINE_OPTIONAL_DRIVER_FUNCTION(begin_capture, cuStreamBeginCapture);
  KOINE_OPTIONAL_DRIVER_FUNCTION(end_capture, cuStreamEndCapture);
  KOINE_OPTIONAL_DRIVER_FUNCTION(exchange_capture_mode, cuThreadExchangeStreamCaptureMode);
  KOINE_OPTIONAL_DRIVER_FUNCTION(instantiate, cuGraphInstantiateWithFlags);
  KOINE_OPTIONAL_DRIVER_FUNCTION(launch_graph, cuGraphLaunch);
  KOINE_OPTIONAL_DRIVER_FUNCTION(destroy_graph, cuGraphDestroy);
  KOINE_OPTIONAL_DRIVER_FUNCTION(destroy_executable, cuGraphExecDestroy);

  KOINE_OPTIONAL_DRIVER_FUNCTION(create_array, cuArray3DCreate);
  KOINE_OPTIONAL_DRIVER_FUNCTION(destroy_array, cuArrayDestroy);
  KOINE_OPTIONAL_DRIVER_FUNCTION(copy_3d, cuMemcpy3DAsync);
  KOINE_OPTIONAL_DRIVER_FUNCTION(create_texture, cuTexObjectCreate);
  KOINE_OPTIONAL_DRIVER_FUNCTION(destroy_texture, cuTexObjectDestroy);

  // Recent headers map these names to versions that older drivers lack. Every driver has the old.
  DriverFunction<CUresult(float*, CUevent, CUevent)> time_events{library, "cuEventElapsedTime"};
  DriverFunction<CUresult(CUdeviceptr, std::size_t, CUdevice, CUstream)> prefetch{
      library, "cuMemPrefetchAsync", Need::optional};
  DriverFunction<CUresult(CUstream, CUstreamCaptureStatus*, cuuint64_t*, CUgraph*,
                          const CUgraphNode**, std::size_t*)>
      get_capture_info{library, "cuStreamGetCaptureInfo_v2", Need::optional};
  DriverFunction<CUresult(CUgraphExec, CUgraphNode, const KernelNode*)> set_kernel_node{
      library, "cuGraphExecKernelNodeSetParams", Need::optional};

  /// The device's primary context, which CUDA's runtime and libraries use too.
  struct Context {
    Context(const Api& api, int ordinal);
    CUcontext handle = nullptr;
  };

  class Scope {
   public:
    Scope(const Api& api, const Context& context, std::nothrow_t) : api_{api} {
      status_ = api.get_context(&previous_);
      if (status_ != success || previous_ == context.handle) return;
      status_ = api.set_context(context.handle);
      must_restore_ = status_ == success;
    }
    Scope(const Api& api, const Context& context) : Scope{api, context, std::nothrow} {
      api.check(status_, "use the device", api.set_context.name());
    }
    Scope(const Scope&) = delete;
    ~Scope() {
      if (must_restore_) api_.set_context(previous_);
    }

   private:
    const Api& api_;
    CUcontext previous_ = nullptr;
    CUresult status_;
    bool must_restore_ = false;
  };

  static bool is_wrong_context(CUresult status) {
    return status == CUDA_ERROR_INVALID_CONTEXT || status == CUDA_ERROR_INVALID_HANDLE;
  }
  static Error::Code code_for(CUresult status);
  std::string name_of(CUresult status) const;
  bool has_graphs() const;

  static CUdeviceptr device_pointer(std::uint64_t address) { return address; }
  std::uint64_t allocate(Memory::Kind kind, std::uint64_t size) const;
  void free(Memory::Kind kind, std::uint64_t address) const;
  void copy(std::uint64_t target, std::uint64_t source, std::uint64_t size, CUstream stream) const;
  void copy_rows(std::uint64_t target, std::uint64_t target_pitch, std::uint64_t source,
                 std::uint64_t source_pitch, std::uint64_t width, std::uint64_t rows,
                 CUstream stream) const;
  void allow_dynamic_local(CUfunction function, std::uint64_t size) const;
  /// As a programmatic dependent launch, which takes the driver a sixth less time.
  CUresult launch_early(CUfunction function, const std::array<unsigned, 3>& groups,
                        const std::array<unsigned, 3>& threads, unsigned local_size,
                        CUstream stream, void** parameters) const;
  static KernelNode kernel_node(CUfunction function, const std::array<unsigned, 3>& groups,
                                const std::array<unsigned, 3>& threads, unsigned local_size,
                                void** parameters);
};

}  // namespace koine::backend::cuda
