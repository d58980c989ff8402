// The stand-in for the HIP runtime: two devices with the limits of an MI210.

#pragma GCC visibility push(default)
#include <hip/hip_runtime_api.h>

// ROCm 6 renamed these and keeps exporting the function under its old name and layout.
#if HIP_VERSION_MAJOR >= 6
#undef hipGetDeviceProperties
#include <hip/hip_deprecated.h>
using DeviceProperties = hipDeviceProp_tR0000;
#else
using DeviceProperties = hipDeviceProp_t;
#endif
extern "C" hipError_t hipGetDeviceProperties(DeviceProperties*, int);
#pragma GCC visibility pop

#include <cstdio>

#include "driver/machine.hpp"

namespace {

using namespace koine::emulator;

const Limits limits{
    .warp_size = 64,
    .block_size = {1024, 1024, 1024},
    .grid_size = {0x7fffffff, 65536, 65536},
    .threads_per_dimension = 0xffffffff,
    .default_shared_memory = 64 * 1024,
    .loses_atomics = pretended("KOINE_EMULATOR_LOST_ATOMICS", 0) != 0,
    .waste_of_graph_update = 300,
};

// Never destroyed: the runtime may be called while the process exits.
Machine& machine = *new Machine{limits};
thread_local int current = 0;

#define CALL(...) return static_cast<hipError_t>(machine.call(__func__, [&] { __VA_ARGS__; }))

int existing(int device) {
  require(device >= 0 && device < device_count, Status::invalid_device);
  return device;
}

const std::shared_ptr<Stream>& shared_stream_of(hipStream_t handle) {
  return handle != nullptr ? machine.streams[handle] : machine.default_stream(current);
}
Stream& stream_of(hipStream_t handle) { return *shared_stream_of(handle); }
Event& event_of(hipEvent_t handle) { return *machine.events[handle]; }
Function& function_of(hipFunction_t handle) { return *reinterpret_cast<Function*>(handle); }

std::byte* allocate(Memory::Kind kind, std::size_t size) {
  machine.check(current);
  return machine.memory.allocate(kind, current, size);
}

template <class Element>
void fill(void* target, Element value, std::size_t count, hipStream_t stream) {
  machine.fill(target, std::as_bytes(std::span{&value, 1}), count, stream_of(stream));
}

DeviceProperties properties_of(int device) {
  DeviceProperties properties{};
  std::snprintf(properties.name, sizeof properties.name, "emulated HIP GPU %d", existing(device));
  std::snprintf(properties.gcnArchName, sizeof properties.gcnArchName, "gfx90a:sramecc+:xnack-");
  properties.totalGlobalMem = Memory::device_capacity;
  properties.sharedMemPerBlock = limits.default_shared_memory;
  properties.warpSize = static_cast<int>(limits.warp_size);
  properties.maxThreadsPerBlock = static_cast<int>(limits.block_size.x);
  std::ranges::copy(std::bit_cast<std::array<int, 3>>(limits.block_size), properties.maxThreadsDim);
  std::ranges::copy(std::bit_cast<std::array<int, 3>>(limits.grid_size), properties.maxGridSize);
  properties.clockRate = 1'000'000;
  properties.multiProcessorCount = 4;
  properties.l2CacheSize = 1 << 20;
  properties.pciBusID = 1 + device;
  properties.managedMemory = 1;
  properties.concurrentManagedAccess = pretended("KOINE_EMULATOR_CONCURRENT_ACCESS", 1);
  properties.integrated = pretended("KOINE_EMULATOR_INTEGRATED", -1) == device ? 1 : 0;
  return properties;
}

}  // namespace

std::size_t koine_driver_objects() { return machine.object_count(); }

const char* hipGetErrorName(hipError_t error) {
  switch (static_cast<Status>(error)) {
    case Status::success: return "hipSuccess";
    case Status::invalid_value: return "hipErrorInvalidValue";
    case Status::out_of_memory: return "hipErrorOutOfMemory";
    case Status::not_initialized: return "hipErrorNotInitialized";
    case Status::invalid_device: return "hipErrorInvalidDevice";
    case Status::invalid_image: return "hipErrorInvalidImage";
    case Status::invalid_context: return "hipErrorInvalidContext";
    case Status::invalid_handle: return "hipErrorInvalidHandle";
    case Status::not_found: return "hipErrorNotFound";
    case Status::not_ready: return "hipErrorNotReady";
    case Status::illegal_address: return "hipErrorIllegalAddress";
    case Status::launch_failed: return "hipErrorLaunchFailure";
    case Status::capture_unsupported: return "hipErrorStreamCaptureUnsupported";
    default: return "hipErrorUnknown";
  }
}

// Devices.

hipError_t hipInit(unsigned flags) { CALL(require(flags == 0, Status::invalid_value)); }
hipError_t hipRuntimeGetVersion(int* version) {
  constexpr int first_with_graphs = 60000000;
  CALL(*version = pretended("KOINE_EMULATOR_VERSION", std::max(HIP_VERSION, first_with_graphs)));
}
hipError_t hipGetDeviceCount(int* count) { CALL(*count = device_count); }
hipError_t hipGetDevice(int* device) { CALL(*device = current); }
hipError_t hipSetDevice(int device) { CALL(current = existing(device)); }
hipError_t hipGetDeviceProperties(DeviceProperties* properties, int device) {
  CALL(*properties = properties_of(device));
}

// Memory.

hipError_t hipMalloc(void** address, size_t size) {
  CALL(*address = allocate(Memory::Kind::device, size));
}
hipError_t hipMallocManaged(void** address, size_t size, unsigned) {
  CALL(*address = allocate(Memory::Kind::managed, size));
}
hipError_t hipHostMalloc(void** address, size_t size, unsigned) {
  CALL(*address = allocate(Memory::Kind::pinned, size));
}
hipError_t hipFree(void* address) { CALL(machine.release(address)); }
hipError_t hipHostFree(void* address) { CALL(machine.release(address)); }

hipError_t hipMemPrefetchAsync(const void* address, size_t size, int, hipStream_t stream) {
  const auto* start = static_cast<const std::byte*>(address);
  CALL(stream_of(stream); require(!machine.memory.is_pageable(start, size), Status::invalid_value));
}

hipError_t hipMemcpyAsync(void* target, const void* source, size_t size, hipMemcpyKind,
                          hipStream_t stream) {
  CALL(machine.copy(
      {static_cast<std::byte*>(target), size, static_cast<const std::byte*>(source), size, size, 1},
      stream_of(stream)));
}

hipError_t hipMemcpy2DAsync(void* target, size_t target_pitch, const void* source,
                            size_t source_pitch, size_t width, size_t height, hipMemcpyKind,
                            hipStream_t stream) {
  // The devices have no access to each other, which only the plain copies can do without.
  const auto is_near = [&](const void* side) {
    const int own = stream_of(stream).device;
    return machine.memory.device_of(side).value_or(own) == own;
  };
  CALL(require(is_near(source) && is_near(target), Status::invalid_value);
       machine.copy({static_cast<std::byte*>(target), target_pitch,
                     static_cast<const std::byte*>(source), source_pitch, width, height},
                    stream_of(stream)));
}

hipError_t hipMemsetD8Async(hipDeviceptr_t target, unsigned char value, size_t count,
                            hipStream_t stream) {
  CALL(fill(target, value, count, stream));
}
hipError_t hipMemsetD16Async(hipDeviceptr_t target, unsigned short value, size_t count,
                             hipStream_t stream) {
  CALL(fill(target, value, count, stream));
}
hipError_t hipMemsetD32Async(hipDeviceptr_t target, int value, size_t count, hipStream_t stream) {
  CALL(fill(target, value, count, stream));
}

// Streams and events.

hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned) {
  CALL(machine.streams.create(*stream, {current}));
}
hipError_t hipStreamSynchronize(hipStream_t stream) {
  CALL(machine.synchronize(stream_of(stream)));
}
hipError_t hipStreamDestroy(hipStream_t stream) {
  CALL(machine.close(stream_of(stream)); machine.streams.destroy(stream));
}
hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned) {
  CALL(machine.wait(stream_of(stream), event_of(event)));
}

hipError_t hipEventCreateWithFlags(hipEvent_t* event, unsigned flags) {
  CALL(machine.events.create(*event, {current, (flags & hipEventDisableTiming) == 0}));
}
hipError_t hipEventDestroy(hipEvent_t event) { CALL(machine.events.destroy(event)); }
hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) {
  CALL(machine.record(event_of(event), shared_stream_of(stream)));
}
hipError_t hipEventQuery(hipEvent_t event) { CALL(machine.query(event_of(event))); }
hipError_t hipEventSynchronize(hipEvent_t event) { CALL(machine.synchronize(event_of(event))); }
hipError_t hipEventElapsedTime(float* milliseconds, hipEvent_t start, hipEvent_t end) {
  CALL(*milliseconds = Machine::milliseconds_between(event_of(start), event_of(end)));
}

// Modules and launches.

hipError_t hipModuleLoadData(hipModule_t* module, const void* image) {
  CALL(machine.modules.create(*module, machine.load(current, image)));
}
hipError_t hipModuleUnload(hipModule_t module) {
  CALL(machine.unload(*machine.modules[module]); machine.modules.destroy(module));
}
hipError_t hipModuleGetFunction(hipFunction_t* function, hipModule_t module, const char* name) {
  CALL(*function = reinterpret_cast<hipFunction_t>(&Machine::find(*machine.modules[module], name)));
}

hipError_t hipFuncGetAttribute(int* value, hipFunction_attribute attribute,
                               hipFunction_t function) {
  const bool is_block_limit = attribute == HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
  CALL(*value =
           is_block_limit ? static_cast<int>(function_of(function).entry_point->max_threads) : 0);
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned grid_x, unsigned grid_y,
                                 unsigned grid_z, unsigned block_x, unsigned block_y,
                                 unsigned block_z, unsigned shared_memory, hipStream_t stream,
                                 void** arguments, void**) {
  CALL(require(function_of(function).device == current, Status::invalid_device);
       machine.launch({function_of(function),
                       {grid_x, grid_y, grid_z},
                       {block_x, block_y, block_z},
                       shared_memory,
                       arguments},
                      stream_of(stream)));
}

// Graphs.

hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode) {
  CALL(Machine::begin_capture(stream_of(stream)));
}
hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t* graph) {
  CALL(machine.graphs.adopt(*graph, Machine::end_capture(stream_of(stream))));
}
hipError_t hipStreamGetCaptureInfo_v2(hipStream_t stream, hipStreamCaptureStatus* status,
                                      unsigned long long*, hipGraph_t*,
                                      const hipGraphNode_t** last_nodes, size_t* count) {
  CALL(describe_capture(stream_of(stream), *status, last_nodes, count));
}
hipError_t hipGraphDestroy(hipGraph_t graph) { CALL(machine.graphs.destroy(graph)); }

hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t* executable, hipGraph_t graph,
                                        unsigned long long) {
  CALL(machine.executables.create(*executable, Executable{machine.graphs[graph]}));
}
hipError_t hipGraphExecKernelNodeSetParams(hipGraphExec_t executable, hipGraphNode_t node,
                                           const hipKernelNodeParams* kernel) {
  const auto triple = [](const dim3& size) { return Triple{size.x, size.y, size.z}; };
  const KernelCall call{function_of(static_cast<hipFunction_t>(kernel->func)),
                        triple(kernel->gridDim), triple(kernel->blockDim), kernel->sharedMemBytes,
                        kernel->kernelParams};
  CALL(machine.update(*machine.executables[executable], reinterpret_cast<Work*>(node), call));
}
hipError_t hipGraphLaunch(hipGraphExec_t executable, hipStream_t stream) {
  CALL(machine.launch(*machine.executables[executable], stream_of(stream)));
}
hipError_t hipGraphExecDestroy(hipGraphExec_t executable) {
  CALL(machine.executables.destroy(executable));
}
