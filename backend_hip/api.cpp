#include "api.hpp"

namespace koine::backend::hip {

Error::Code Api::code_for(hipError_t status) {
  switch (status) {
    case hipErrorOutOfMemory: return Error::Code::out_of_memory;
    case hipErrorLaunchOutOfResources: return Error::Code::limit_exceeded;
    case hipErrorIllegalAddress:
    case hipErrorAssert:
    case hipErrorLaunchTimeOut:
    case hipErrorLaunchFailure: return Error::Code::kernel_fault;
    case hipErrorNoDevice:
    case hipErrorInvalidDevice:
    case hipErrorInsufficientDriver: return Error::Code::no_device;
    case hipErrorInvalidImage:
    case hipErrorNoBinaryForGpu: return Error::Code::no_compiler;
    default: return Error::Code::driver;
  }
}

bool Api::has_graphs() const {
  // Graphs were in beta before ROCm 6. Launching one by one gives the same results.
  constexpr int first_version_with_graphs = 60000000;
  int version = 0;
  return get_version(&version) == success && version >= first_version_with_graphs &&
         begin_capture && end_capture && get_capture_info && instantiate && set_kernel_node &&
         launch_graph && destroy_graph && destroy_executable;
}

std::uint64_t Api::allocate(Memory::Kind kind, std::uint64_t size) const {
  const std::string doing = formatted("allocate {} bytes", size);
  void* start = nullptr;
  if (kind == Memory::Kind::pinned) {
    call(doing, allocate_pinned, &start, size, hipHostMallocPortable);
  } else if (kind == Memory::Kind::shared) {
    call(doing, allocate_managed, &start, size, hipMemAttachGlobal);
  } else {
    call(doing, allocate_device, &start, size);
  }
  return reinterpret_cast<std::uintptr_t>(start);
}

void Api::free(Memory::Kind kind, std::uint64_t address) const {
  (void)(kind == Memory::Kind::pinned ? free_pinned : free_device)(pointer_to(address));
}

void Api::copy(std::uint64_t target, std::uint64_t source, std::uint64_t size,
               hipStream_t stream) const {
  call("copy", copy_1d, pointer_to(target), pointer_to(source), size, hipMemcpyDefault, stream);
}

void Api::copy_rows(std::uint64_t target, std::uint64_t target_pitch, std::uint64_t source,
                    std::uint64_t source_pitch, std::uint64_t width, std::uint64_t rows,
                    hipStream_t stream) const {
  call("copy", copy_2d, pointer_to(target), target_pitch, pointer_to(source), source_pitch, width,
       rows, hipMemcpyDefault, stream);
}

Api::KernelNode Api::kernel_node(hipFunction_t function, const std::array<unsigned, 3>& groups,
                                 const std::array<unsigned, 3>& threads, unsigned local_size,
                                 void** parameters) {
  return {.blockDim = {threads[0], threads[1], threads[2]},
          .func = function,
          .gridDim = {groups[0], groups[1], groups[2]},
          .kernelParams = parameters,
          .sharedMemBytes = local_size};
}

}  // namespace koine::backend::hip
