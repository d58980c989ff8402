#include "api.hpp"

namespace koine::backend::cuda {

Api::Context::Context(const Api& api, int ordinal) {
  CUdevice device = 0;
  api.call("open the device", api.get_device, &device, ordinal);
  api.call("open the device", api.retain_context, &handle, device);
}

Error::Code Api::code_for(CUresult status) {
  switch (status) {
    case CUDA_ERROR_OUT_OF_MEMORY: return Error::Code::out_of_memory;
    case CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES: return Error::Code::limit_exceeded;
    case CUDA_ERROR_ILLEGAL_ADDRESS:
    case CUDA_ERROR_MISALIGNED_ADDRESS:
    case CUDA_ERROR_INVALID_ADDRESS_SPACE:
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
    case CUDA_ERROR_INVALID_PC:
    case CUDA_ERROR_HARDWARE_STACK_ERROR:
    case CUDA_ERROR_ASSERT:
    case CUDA_ERROR_LAUNCH_TIMEOUT:
    case CUDA_ERROR_LAUNCH_FAILED: return Error::Code::kernel_fault;
    case CUDA_ERROR_NO_DEVICE:
    case CUDA_ERROR_STUB_LIBRARY:
    case CUDA_ERROR_SYSTEM_NOT_READY:
    case CUDA_ERROR_SYSTEM_DRIVER_MISMATCH: return Error::Code::no_device;
    case CUDA_ERROR_INVALID_IMAGE:
    case CUDA_ERROR_NO_BINARY_FOR_GPU:
    case CUDA_ERROR_JIT_COMPILER_NOT_FOUND:
    case CUDA_ERROR_UNSUPPORTED_PTX_VERSION: return Error::Code::no_compiler;
    default: return Error::Code::driver;
  }
}

std::string Api::name_of(CUresult status) const {
  const char* name = nullptr;
  get_error_name(status, &name);
  return name != nullptr ? name : formatted("error {}", static_cast<int>(status));
}

bool Api::has_graphs() const {
  return begin_capture && end_capture && get_capture_info && instantiate && set_kernel_node &&
         launch_graph && destroy_graph && destroy_executable;
}

std::uint64_t Api::allocate(Memory::Kind kind, std::uint64_t size) const {
  const std::string doing = formatted("allocate {} bytes", size);
  CUdeviceptr address = 0;
  if (kind == Memory::Kind::pinned) {
    void* start = nullptr;
    call(doing, allocate_pinned, &start, size, CU_MEMHOSTALLOC_PORTABLE);
    address = reinterpret_cast<std::uintptr_t>(start);
  } else if (kind == Memory::Kind::shared) {
    call(doing, allocate_managed, &address, size, CU_MEM_ATTACH_GLOBAL);
  } else {
    call(doing, allocate_device, &address, size);
  }
  return address;
}

void Api::free(Memory::Kind kind, std::uint64_t address) const {
  kind == Memory::Kind::pinned ? free_pinned(pointer_to(address)) : free_device(address);
}

void Api::copy(std::uint64_t target, std::uint64_t source, std::uint64_t size,
               CUstream stream) const {
  call("copy", copy_1d, target, source, size, stream);
}

void Api::copy_rows(std::uint64_t target, std::uint64_t target_pitch, std::uint64_t source,
                    std::uint64_t source_pitch, std::uint64_t width, std::uint64_t rows,
                    CUstream stream) const {
  const CUDA_MEMCPY2D box{.srcMemoryType = CU_MEMORYTYPE_UNIFIED,
                          .srcDevice = source,
                          .srcPitch = source_pitch,
                          .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
                          .dstDevice = target,
                          .dstPitch = target_pitch,
                          .WidthInBytes = width,
                          .Height = rows};
  // The driver may refuse a pitch that it did not choose itself.
  const CUresult status = copy_2d(&box, stream);
  if (status != CUDA_ERROR_INVALID_VALUE) {
    check(status, "copy", copy_2d.name());
    return;
  }
  for (std::uint64_t row = 0; row < rows; ++row) {
    copy(target + row * target_pitch, source + row * source_pitch, width, stream);
  }
}

void Api::allow_dynamic_local(CUfunction function, std::uint64_t size) const {
  call("give a kernel more than 48 KB of local memory", set_function_attribute, function,
       CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, static_cast<int>(size));
}

CUresult Api::launch_early(CUfunction function, const std::array<unsigned, 3>& groups,
                           const std::array<unsigned, 3>& threads, unsigned local_size,
                           CUstream stream, void** parameters) const {
  CUlaunchAttribute early{.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION};
  early.value.programmaticStreamSerializationAllowed = 1;
  const CUlaunchConfig shape{groups[0],  groups[1],  groups[2], threads[0], threads[1],
                             threads[2], local_size, stream,    &early,     1};
  return launch_with_attributes(&shape, function, parameters, nullptr);
}

Api::KernelNode Api::kernel_node(CUfunction function, const std::array<unsigned, 3>& groups,
                                 const std::array<unsigned, 3>& threads, unsigned local_size,
                                 void** parameters) {
  return {function,   groups[0],  groups[1],  groups[2],  threads[0],
          threads[1], threads[2], local_size, parameters, nullptr};
}

}  // namespace koine::backend::cuda
