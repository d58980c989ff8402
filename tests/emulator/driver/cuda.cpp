// The stand-in for the CUDA driver: two devices with the limits of an H100.

#pragma GCC visibility push(default)
#include <cuda.h>

// The older forms of these, which drivers keep and which the header no longer declares.
#undef cuEventElapsedTime
#undef cuMemPrefetchAsync
#undef cuGraphExecKernelNodeSetParams
extern "C" CUresult cuEventElapsedTime(float*, CUevent, CUevent);
extern "C" CUresult cuMemPrefetchAsync(CUdeviceptr, size_t, CUdevice, CUstream);
extern "C" CUresult cuStreamGetCaptureInfo_v2(CUstream, CUstreamCaptureStatus*, cuuint64_t*,
                                              CUgraph*, const CUgraphNode**, size_t*);
extern "C" CUresult cuGraphExecKernelNodeSetParams(CUgraphExec, CUgraphNode,
                                                   const CUDA_KERNEL_NODE_PARAMS_v1*);
#pragma GCC visibility pop

#include <cstdio>
#include <utility>

#include "driver/machine.hpp"

struct CUctx_st {
  int device;
};

namespace {

using namespace koine::emulator;

const Limits limits{
    .warp_size = 32,
    .block_size = {1024, 1024, 64},
    .grid_size = {0x7fffffff, 65535, 65535},
    .threads_per_dimension = ~Word{0},
    .default_shared_memory = 48 * 1024,
    .hides_managed_memory = pretended("KOINE_EMULATOR_CONCURRENT_ACCESS", 1) == 0,
};

// Never destroyed: the driver may be called while the process exits.
Machine& machine = *new Machine{limits};
std::array<CUctx_st, device_count> contexts{{{0}, {1}}};
thread_local CUcontext current = nullptr;
bool is_initialized = false;

CUresult driver_call(const char* function, const std::function<void()>& body) {
  return static_cast<CUresult>(machine.call(function, [&] {
    require(is_initialized, Status::not_initialized);
    body();
  }));
}
#define CALL(...) return driver_call(__func__, [&] { __VA_ARGS__; })

int current_device() {
  require(current != nullptr, Status::invalid_context);
  machine.check(current->device);
  return current->device;
}

CUctx_st& context_of(CUdevice device) {
  require(device >= 0 && device < device_count, Status::invalid_device);
  return contexts[static_cast<std::size_t>(device)];
}

/// For work that needs the stream's own context to be current.
const std::shared_ptr<Stream>& stream_of(CUstream handle) {
  return handle != nullptr ? machine.streams[handle] : machine.default_stream(current_device());
}

Stream& current_stream(CUstream handle) {
  Stream& stream = *stream_of(handle);
  require(stream.device == current_device(), Status::invalid_handle);
  return stream;
}

std::byte* pointer_to(CUdeviceptr address) { return std::bit_cast<std::byte*>(address); }

CUdeviceptr allocate(Memory::Kind kind, std::size_t size) {
  return std::bit_cast<CUdeviceptr>(machine.memory.allocate(kind, current_device(), size));
}

template <class Element>
void fill(CUdeviceptr target, Element value, std::size_t count, CUstream stream) {
  machine.fill(pointer_to(target), std::as_bytes(std::span{&value, 1}), count,
               current_stream(stream));
}

Function& function_of(CUfunction handle) { return *reinterpret_cast<Function*>(handle); }

unsigned attribute_of_device(CUdevice_attribute attribute) {
  switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR:
      return pretended("KOINE_EMULATOR_CAPABILITY", 9);
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: return 4;
    case CU_DEVICE_ATTRIBUTE_CLOCK_RATE: return 1'000'000;
    case CU_DEVICE_ATTRIBUTE_WARP_SIZE: return limits.warp_size;
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X: return limits.block_size.x;
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y: return limits.block_size.y;
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z: return limits.block_size.z;
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X: return limits.grid_size.x;
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y: return limits.grid_size.y;
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z: return limits.grid_size.z;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK: return limits.default_shared_memory;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN: return largest_shared_memory;
    case CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK: return 1 << 16;
    case CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE: return 1 << 20;
    case CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING:
    case CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY: return 1;
    case CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS: return limits.hides_managed_memory ? 0 : 1;
    default: return 0;
  }
}

Array::Number number_of(CUarray_format format) {
  switch (format) {
    case CU_AD_FORMAT_UNSIGNED_INT8: return Array::Number::u8;
    case CU_AD_FORMAT_SIGNED_INT8: return Array::Number::i8;
    case CU_AD_FORMAT_UNSIGNED_INT16: return Array::Number::u16;
    case CU_AD_FORMAT_SIGNED_INT16: return Array::Number::i16;
    case CU_AD_FORMAT_HALF: return Array::Number::f16;
    case CU_AD_FORMAT_FLOAT: return Array::Number::f32;
    default: throw Status::invalid_value;
  }
}

Array array_for(const CUDA_ARRAY3D_DESCRIPTOR& wanted) {
  Array array{
      {wanted.Width, wanted.Height, wanted.Depth}, number_of(wanted.Format), wanted.NumChannels};
  const bool is_flat = wanted.Depth == 0;
  require(wanted.Width - 1 < (is_flat ? 131072 : 16384) &&
              wanted.Height - 1 < (is_flat ? 65536 : 16384) && wanted.Depth <= 16384 &&
              std::has_single_bit(array.channels) && array.channels <= 4,
          Status::invalid_value);
  const std::size_t size = array.row_size() * wanted.Height * (is_flat ? 1 : wanted.Depth);
  require(size <= Memory::device_capacity, Status::out_of_memory);
  array.bytes.assign(size, std::byte{0xcd});
  return array;
}

/// Only whole arrays, from device memory.
void copy_to_array(const CUDA_MEMCPY3D& box, Stream& stream) {
  const std::shared_ptr<Array>& array = machine.arrays[box.dstArray];
  require(box.srcMemoryType == CU_MEMORYTYPE_DEVICE && box.dstMemoryType == CU_MEMORYTYPE_ARRAY &&
              box.WidthInBytes == array->row_size() && box.srcPitch == box.WidthInBytes &&
              box.Height == array->extents[1] && box.srcHeight == box.Height &&
              box.Depth == std::max<std::size_t>(array->extents[2], 1),
          Status::invalid_value);
  machine.copy(pointer_to(box.srcDevice), array, stream);
}

/// Only with linear filtering.
std::shared_ptr<const Array> array_over(const CUDA_RESOURCE_DESC& resource) {
  const auto& [start, format, channels, width, height, pitch] = resource.res.pitch2D;
  const Array array{{width, height, 0}, number_of(format), channels, {}, pointer_to(start), pitch};
  require(start % 512 == 0 && pitch % 32 == 0 && pitch >= array.row_size() &&
              !machine.memory.is_pageable(array.rows, pitch * height),
          Status::invalid_value);
  return std::make_shared<const Array>(array);
}

CUtexObject create_texture(const CUDA_RESOURCE_DESC& resource, const CUDA_TEXTURE_DESC& wanted) {
  const bool is_array = resource.resType == CU_RESOURCE_TYPE_ARRAY;
  require(is_array || resource.resType == CU_RESOURCE_TYPE_PITCH2D, Status::invalid_value);
  Texture texture{.is_normalized = (wanted.flags & CU_TRSF_NORMALIZED_COORDINATES) != 0,
                  .is_linear = wanted.filterMode == CU_TR_FILTER_MODE_LINEAR,
                  .own_array = is_array ? nullptr : array_over(resource)};
  texture.array = is_array ? machine.arrays[resource.res.array.hArray] : texture.own_array;
  for (std::size_t axis = 0; axis < texture.addressing.size(); ++axis) {
    const CUaddress_mode mode = wanted.addressMode[axis];
    // As in the driver, the others need normalised coordinates.
    texture.addressing[axis] = texture.is_normalized || mode == CU_TR_ADDRESS_MODE_BORDER
                                   ? static_cast<Texture::Addressing>(mode)
                                   : Texture::Addressing::clamp;
  }
  Texture* handle = nullptr;
  machine.textures.create(handle, std::move(texture));
  machine.numbered_textures.push_back(handle);
  return machine.numbered_textures.size();
}

const char* name_of(Status status) {
  switch (status) {
    case Status::success: return "CUDA_SUCCESS";
    case Status::invalid_value: return "CUDA_ERROR_INVALID_VALUE";
    case Status::out_of_memory: return "CUDA_ERROR_OUT_OF_MEMORY";
    case Status::not_initialized: return "CUDA_ERROR_NOT_INITIALIZED";
    case Status::invalid_device: return "CUDA_ERROR_INVALID_DEVICE";
    case Status::invalid_image: return "CUDA_ERROR_INVALID_IMAGE";
    case Status::invalid_context: return "CUDA_ERROR_INVALID_CONTEXT";
    case Status::invalid_handle: return "CUDA_ERROR_INVALID_HANDLE";
    case Status::not_found: return "CUDA_ERROR_NOT_FOUND";
    case Status::not_ready: return "CUDA_ERROR_NOT_READY";
    case Status::illegal_address: return "CUDA_ERROR_ILLEGAL_ADDRESS";
    case Status::launch_failed: return "CUDA_ERROR_LAUNCH_FAILED";
    case Status::capture_unsupported: return "CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED";
    default: return "CUDA_ERROR_UNKNOWN";
  }
}

}  // namespace

std::size_t koine_driver_objects() { return machine.object_count(); }

// Devices and contexts.

CUresult cuInit(unsigned) {
  return static_cast<CUresult>(machine.call(__func__, [] { is_initialized = true; }));
}

CUresult cuDriverGetVersion(int* version) {
  *version = pretended("KOINE_EMULATOR_VERSION", CUDA_VERSION);
  return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult error, const char** name) {
  *name = name_of(static_cast<Status>(error));
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int* count) { CALL(*count = device_count); }
CUresult cuDeviceGet(CUdevice* device, int ordinal) { CALL(*device = context_of(ordinal).device); }
CUresult cuDeviceTotalMem(size_t* size, CUdevice) { CALL(*size = Memory::device_capacity); }
CUresult cuDeviceGetName(char* name, int size, CUdevice device) {
  CALL(std::snprintf(name, static_cast<std::size_t>(size), "emulated CUDA GPU %d", device));
}
CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  CALL(*value = attribute == CU_DEVICE_ATTRIBUTE_PCI_BUS_ID
                    ? 1 + device
                    : static_cast<int>(attribute_of_device(attribute)));
}
CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice device) {
  CALL(*uuid = {{'e', 'm', 'u', static_cast<char>(device)}});
}
CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  CALL(*context = &context_of(device));
}
CUresult cuCtxGetCurrent(CUcontext* context) { CALL(*context = current); }
CUresult cuCtxSetCurrent(CUcontext context) { CALL(current = context); }

// Memory.

CUresult cuMemAlloc(CUdeviceptr* address, size_t size) {
  CALL(*address = allocate(Memory::Kind::device, size));
}
CUresult cuMemAllocManaged(CUdeviceptr* address, size_t size, unsigned) {
  CALL(*address = allocate(Memory::Kind::managed, size));
}
CUresult cuMemHostAlloc(void** address, size_t size, unsigned) {
  CALL(*address = pointer_to(allocate(Memory::Kind::pinned, size)));
}
CUresult cuMemFree(CUdeviceptr address) { CALL(machine.release(pointer_to(address))); }
CUresult cuMemFreeHost(void* address) { CALL(machine.release(address)); }

CUresult cuMemPrefetchAsync(CUdeviceptr address, size_t size, CUdevice, CUstream stream) {
  CALL(current_stream(stream); require(!limits.hides_managed_memory, Status::invalid_device);
       require(!machine.memory.is_pageable(pointer_to(address), size), Status::invalid_value));
}

CUresult cuMemcpyAsync(CUdeviceptr target, CUdeviceptr source, size_t size, CUstream stream) {
  CALL(machine.copy({pointer_to(target), size, pointer_to(source), size, size, 1},
                    current_stream(stream)));
}

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D* copy, CUstream stream) {
  const Rows rows{pointer_to(copy->dstDevice + copy->dstY * copy->dstPitch + copy->dstXInBytes),
                  copy->dstPitch,
                  pointer_to(copy->srcDevice + copy->srcY * copy->srcPitch + copy->srcXInBytes),
                  copy->srcPitch,
                  copy->WidthInBytes,
                  copy->Height};
  const bool is_unified =
      copy->srcMemoryType == CU_MEMORYTYPE_UNIFIED && copy->dstMemoryType == CU_MEMORYTYPE_UNIFIED;
  CALL(require(is_unified, Status::invalid_value); machine.copy(rows, current_stream(stream)));
}

CUresult cuMemsetD8Async(CUdeviceptr target, unsigned char value, size_t count, CUstream stream) {
  CALL(fill(target, value, count, stream));
}
CUresult cuMemsetD16Async(CUdeviceptr target, unsigned short value, size_t count, CUstream stream) {
  CALL(fill(target, value, count, stream));
}
CUresult cuMemsetD32Async(CUdeviceptr target, unsigned value, size_t count, CUstream stream) {
  CALL(fill(target, value, count, stream));
}

// Streams and events.

CUresult cuStreamCreate(CUstream* stream, unsigned) {
  CALL(machine.streams.create(*stream, {current_device()}));
}
CUresult cuStreamSynchronize(CUstream stream) { CALL(machine.synchronize(*stream_of(stream))); }
CUresult cuStreamDestroy(CUstream stream) {
  CALL(machine.close(*machine.streams[stream]); machine.streams.destroy(stream));
}
CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned) {
  CALL(machine.wait(*stream_of(stream), *machine.events[event]));
}

CUresult cuEventCreate(CUevent* event, unsigned flags) {
  CALL(machine.events.create(*event, {current_device(), (flags & CU_EVENT_DISABLE_TIMING) == 0}));
}
CUresult cuEventDestroy(CUevent event) { CALL(machine.events.destroy(event)); }
CUresult cuEventRecord(CUevent event, CUstream stream) {
  CALL(machine.record(*machine.events[event], stream_of(stream)));
}
CUresult cuEventQuery(CUevent event) { CALL(machine.query(*machine.events[event])); }
CUresult cuEventSynchronize(CUevent event) { CALL(machine.synchronize(*machine.events[event])); }
CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end) {
  CALL(*milliseconds = Machine::milliseconds_between(*machine.events[start], *machine.events[end]));
}

// Modules and launches.

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  CALL(machine.modules.create(*module, machine.load(current_device(), image)));
}
CUresult cuModuleUnload(CUmodule module) {
  CALL(machine.unload(*machine.modules[module]); machine.modules.destroy(module));
}
CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  CALL(*function = reinterpret_cast<CUfunction>(&Machine::find(*machine.modules[module], name)));
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction function) {
  const bool is_block_limit = attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
  CALL(*value =
           is_block_limit ? static_cast<int>(function_of(function).entry_point->max_threads) : 0);
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
  const auto size = static_cast<unsigned>(value);
  const bool is_valid =
      attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES && size <= largest_shared_memory;
  CALL(require(is_valid, Status::invalid_value);
       function_of(function).max_dynamic_shared_memory = size);
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z,
                        unsigned shared_memory, CUstream stream, void** arguments, void**) {
  CALL(machine.launch({function_of(function),
                       {grid_x, grid_y, grid_z},
                       {block_x, block_y, block_z},
                       shared_memory,
                       arguments},
                      current_stream(stream)));
}

/// Kernels never overlap here, so it has no use for the attributes.
CUresult cuLaunchKernelEx(const CUlaunchConfig* shape, CUfunction function, void** arguments,
                          void** extra) {
  return cuLaunchKernel(function, shape->gridDimX, shape->gridDimY, shape->gridDimZ,
                        shape->blockDimX, shape->blockDimY, shape->blockDimZ, shape->sharedMemBytes,
                        shape->hStream, arguments, extra);
}

// Graphs.

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode) {
  CALL(Machine::begin_capture(current_stream(stream)));
}
CUresult cuStreamEndCapture(CUstream stream, CUgraph* graph) {
  CALL(machine.graphs.adopt(*graph, Machine::end_capture(current_stream(stream))));
}
CUresult cuStreamGetCaptureInfo_v2(CUstream stream, CUstreamCaptureStatus* status, cuuint64_t*,
                                   CUgraph*, const CUgraphNode** last_nodes, size_t* count) {
  CALL(describe_capture(current_stream(stream), *status, last_nodes, count));
}
CUresult cuGraphDestroy(CUgraph graph) { CALL(machine.graphs.destroy(graph)); }

CUresult cuGraphInstantiateWithFlags(CUgraphExec* executable, CUgraph graph, unsigned long long) {
  CALL(machine.executables.create(*executable, Executable{machine.graphs[graph]}));
}
CUresult cuGraphExecKernelNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                        const CUDA_KERNEL_NODE_PARAMS_v1* kernel) {
  const KernelCall call{function_of(kernel->func),
                        {kernel->gridDimX, kernel->gridDimY, kernel->gridDimZ},
                        {kernel->blockDimX, kernel->blockDimY, kernel->blockDimZ},
                        kernel->sharedMemBytes,
                        kernel->kernelParams};
  CALL(machine.update(*machine.executables[executable], reinterpret_cast<Work*>(node), call));
}
CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) {
  CALL(machine.launch(*machine.executables[executable], current_stream(stream)));
}
CUresult cuGraphExecDestroy(CUgraphExec executable) {
  CALL(machine.executables.destroy(executable));
}

// Textures. Destroying one does not wait for the kernels that read it.

CUresult cuArray3DCreate(CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR* wanted) {
  CALL(current_device(); machine.arrays.create(*array, array_for(*wanted)));
}
CUresult cuArrayDestroy(CUarray array) { CALL(machine.arrays.destroy(array)); }
CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D* box, CUstream stream) {
  CALL(copy_to_array(*box, current_stream(stream)));
}
CUresult cuTexObjectCreate(CUtexObject* texture, const CUDA_RESOURCE_DESC* resource,
                           const CUDA_TEXTURE_DESC* wanted, const CUDA_RESOURCE_VIEW_DESC*) {
  CALL(current_device(); *texture = create_texture(*resource, *wanted));
}
CUresult cuTexObjectDestroy(CUtexObject texture) {
  CALL(require(texture - 1 < machine.numbered_textures.size(), Status::invalid_handle);
       machine.textures.destroy(std::exchange(machine.numbered_textures[texture - 1], nullptr)));
}
