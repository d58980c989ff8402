// Most calls can give only a status, and many programs pass on no more than that.

#include <algorithm>
#include <array>
#include <cstdio>

#include "object.hpp"
#include "support/switches.hpp"

namespace koine::icd {
namespace {

struct Meaning {
  cl_int status;
  std::string_view name;
  std::string_view text;
};

#define KOINE_MEANING(status, text) \
  Meaning { status, #status, text }
constexpr std::string_view bad_handle =
    "the handle is null, released, or of another kind or context";
constexpr std::array meanings{
    KOINE_MEANING(CL_DEVICE_NOT_FOUND, "no device is of that type; see `koine devices`"),
    KOINE_MEANING(CL_MEM_OBJECT_ALLOCATION_FAILURE, "the device lacks the memory"),
    KOINE_MEANING(CL_OUT_OF_RESOURCES, "the device or its driver has failed"),
    KOINE_MEANING(CL_OUT_OF_HOST_MEMORY, "the host lacks the memory"),
    KOINE_MEANING(CL_PROFILING_INFO_NOT_AVAILABLE,
                  "the command has not ended, or its queue lacks CL_QUEUE_PROFILING_ENABLE"),
    KOINE_MEANING(CL_MEM_COPY_OVERLAP, "the source and the target overlap"),
    KOINE_MEANING(CL_IMAGE_FORMAT_MISMATCH, "the two images have different formats"),
    KOINE_MEANING(CL_IMAGE_FORMAT_NOT_SUPPORTED, "clGetSupportedImageFormats does not list it"),
    KOINE_MEANING(CL_BUILD_PROGRAM_FAILURE, "the build has failed"),
    KOINE_MEANING(CL_MISALIGNED_SUB_BUFFER_OFFSET,
                  "a sub-buffer starts at a multiple of 128 bytes"),
    KOINE_MEANING(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "an earlier command has failed"),
    KOINE_MEANING(CL_INVALID_VALUE,
                  "a parameter has a value that OpenCL does not allow, or asks for what this "
                  "device does not have"),
    KOINE_MEANING(CL_INVALID_PLATFORM, bad_handle),
    KOINE_MEANING(CL_INVALID_DEVICE, bad_handle),
    KOINE_MEANING(CL_INVALID_CONTEXT,
                  "the context is null or released, or the objects have different ones"),
    KOINE_MEANING(CL_INVALID_COMMAND_QUEUE, bad_handle),
    KOINE_MEANING(CL_INVALID_HOST_PTR,
                  "a host pointer goes with CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR, and only "
                  "with those"),
    KOINE_MEANING(CL_INVALID_MEM_OBJECT, bad_handle),
    KOINE_MEANING(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                  "the order of channels does not suit their type"),
    KOINE_MEANING(CL_INVALID_IMAGE_SIZE, "the image is past the device's limits"),
    KOINE_MEANING(CL_INVALID_SAMPLER, bad_handle),
    KOINE_MEANING(CL_INVALID_BINARY, "the binary is damaged, or was not made by Koine"),
    KOINE_MEANING(CL_INVALID_BUILD_OPTIONS, "Koine does not know one of the options"),
    KOINE_MEANING(CL_INVALID_PROGRAM, bad_handle),
    KOINE_MEANING(CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built for this device"),
    KOINE_MEANING(CL_INVALID_KERNEL_NAME, "the program has no such kernel"),
    KOINE_MEANING(CL_INVALID_KERNEL, bad_handle),
    KOINE_MEANING(CL_INVALID_ARG_INDEX, "the kernel has no such parameter"),
    KOINE_MEANING(CL_INVALID_ARG_VALUE, "the value does not suit the parameter"),
    KOINE_MEANING(CL_INVALID_ARG_SIZE, "the size does not suit the parameter"),
    KOINE_MEANING(CL_INVALID_KERNEL_ARGS, "an argument is not set"),
    KOINE_MEANING(CL_INVALID_WORK_DIMENSION, "a range has one, two or three dimensions"),
    KOINE_MEANING(CL_INVALID_WORK_GROUP_SIZE, "the kernel cannot have that local size"),
    KOINE_MEANING(CL_INVALID_WORK_ITEM_SIZE, "the device cannot have that local size"),
    KOINE_MEANING(CL_INVALID_EVENT_WAIT_LIST, "the list does not have that many events"),
    KOINE_MEANING(CL_INVALID_EVENT, bad_handle),
    KOINE_MEANING(CL_INVALID_OPERATION,
                  "the object's flags or state, or the device, do not allow it"),
    KOINE_MEANING(CL_INVALID_BUFFER_SIZE, "the size is 0, or past CL_DEVICE_MAX_MEM_ALLOC_SIZE"),
    KOINE_MEANING(CL_INVALID_IMAGE_DESCRIPTOR,
                  "a size is 0, or a pitch or the buffer is too small"),
};
#undef KOINE_MEANING

}  // namespace

void explain(cl_int status, std::string_view reason) noexcept {
  static const bool is_wanted = is_switched_on("KOINE_EXPLAIN", false);
  if (!is_wanted) return;
  const auto known = std::ranges::find(meanings, status, &Meaning::status);
  const Meaning meaning =
      known != meanings.end() ? *known : Meaning{status, "an error", "see OpenCL's specification"};
  const std::string line = formatted("koine: a call gives {} ({}): {}\n", meaning.name, status,
                                     reason.empty() ? meaning.text : reason);
  std::fputs(line.c_str(), stderr);
}

cl_int explained_status() noexcept {
  const cl_int status = status_of_exception();
  try {
    throw;
  } catch (const Refusal& refusal) {
    if (refusal.reason) explain(status, *refusal.reason);
  } catch (const std::exception& error) {
    explain(status, error.what());
  }
  return status;
}

}  // namespace koine::icd
