// What a device says of itself. Where Koine has no limit, the answer is one that surely holds.

#include "platform.hpp"
#include "vendor_queries.hpp"

namespace koine::icd {
namespace {

// Of cl_ext_float_atomics, which older headers lack.
constexpr cl_device_info float_atomics_query = 0x4231;
constexpr cl_device_info double_atomics_query = 0x4232;
constexpr cl_device_info half_atomics_query = 0x4233;
/// Adding, and taking the least or the greatest, in global memory and in local.
constexpr cl_ulong float_atomics = 0x60006;

bool has_double_atomics(const DeviceInfo& info) { return info.has_fp64 && info.has_int64_atomics; }

Offers extensions_of(const Device& device) {
  Offers offers = hardware_extensions_of(device.info());
  for (const char* name : {"cl_khr_icd",
                           "cl_khr_extended_bit_ops",
                           "cl_khr_suggested_local_work_size",
                           "cl_khr_create_command_queue",
                           "cl_khr_byte_addressable_store",
                           "cl_khr_global_int32_base_atomics",
                           "cl_khr_global_int32_extended_atomics",
                           "cl_khr_local_int32_base_atomics",
                           "cl_khr_local_int32_extended_atomics",
                           "cl_khr_fp16",
                           "cl_khr_3d_image_writes",
                           "cl_khr_depth_images",
                           "cl_khr_image2d_from_buffer",
                           "cl_khr_srgb_image_writes",
                           "cl_khr_subgroup_extended_types",
                           "cl_khr_subgroup_non_uniform_vote",
                           "cl_khr_subgroup_ballot",
                           "cl_khr_subgroup_non_uniform_arithmetic",
                           "cl_khr_subgroup_clustered_reduce",
                           "cl_khr_subgroup_rotate",
                           "cl_khr_subgroup_shuffle",
                           "cl_khr_subgroup_shuffle_relative",
                           "cl_ext_cxx_for_opencl",
                           "cl_ext_float_atomics"}) {
    offers.push_back(offer(name));
  }
  if (device.info().has_fp64) offers.push_back(offer("cl_khr_fp64"));
  if (device.info().has_int64_atomics) {
    offers.push_back(offer("cl_khr_int64_base_atomics"));
    offers.push_back(offer("cl_khr_int64_extended_atomics"));
  }
  // Unlike the core feature, the extension promises independent forward progress.
  if (device.has_warps()) offers.push_back(offer("cl_khr_subgroups"));
  return offers;
}

Offers features_of(const Device& device) {
  Offers offers;
  const auto add = [&](const std::string& name) {
    offers.push_back(offer("__opencl_c_" + name, CL_MAKE_VERSION(3, 0, 0)));
  };
  for (const char* name :
       {"int64", "images", "3d_image_writes", "read_write_images", "device_enqueue",
        "generic_address_space", "program_scope_global_variables", "atomic_order_acq_rel",
        "atomic_order_seq_cst", "subgroups", "work_group_collective_functions",
        "integer_dot_product_input_4x8bit", "integer_dot_product_input_4x8bit_packed"}) {
    add(name);
  }
  if (device.info().has_fp64) add("fp64");
  if (device.info().has_int64_atomics) add("pipes");
  if (device.info().orders_work_groups) {
    add("atomic_scope_device");
    add("atomic_scope_all_devices");
  }
  for (const char* name :
       {"global_atomic_add", "local_atomic_add", "global_atomic_min_max", "local_atomic_min_max"}) {
    add(std::string{"ext_fp32_"} + name);
    if (has_double_atomics(device.info())) add(std::string{"ext_fp64_"} + name);
  }
  return offers;
}

Offers language_versions() {
  Offers offers;
  for (const cl_version number : {10, 11, 12, 20, 30}) {
    offers.push_back(offer("OpenCL C", CL_MAKE_VERSION(number / 10, number % 10, 0)));
  }
  return offers;
}

cl_device_svm_capabilities svm_capabilities(Sharing sharing) {
  return (sharing >= Sharing::coarse ? CL_DEVICE_SVM_COARSE_GRAIN_BUFFER : 0) |
         (sharing >= Sharing::fine ? CL_DEVICE_SVM_FINE_GRAIN_BUFFER : 0) |
         (sharing >= Sharing::atomics ? CL_DEVICE_SVM_ATOMICS : 0);
}

/// The questions that a `cl_uint` answers, which a `cl_bool` is too.
std::optional<cl_uint> word_for(const Device& device, cl_device_info name) {
  const DeviceInfo& info = device.info();
  const auto& [chars, shorts, ints, longs, floats, doubles] = info.preferred_lanes;
  switch (name) {
    case CL_DEVICE_AVAILABLE:
    case CL_DEVICE_COMPILER_AVAILABLE:
    case CL_DEVICE_LINKER_AVAILABLE:
    case CL_DEVICE_ENDIAN_LITTLE:
    case CL_DEVICE_IMAGE_SUPPORT:
    case CL_DEVICE_PREFERRED_INTEROP_USER_SYNC:
    case CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT:
    case CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT:
    case CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT:
    case CL_DEVICE_REFERENCE_COUNT:
    case CL_DEVICE_IMAGE_PITCH_ALIGNMENT:
    case CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT: return 1;
    case CL_DEVICE_PARTITION_MAX_SUB_DEVICES:
    case CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT:
    case CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT:
    case CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT: return 0;
    case CL_DEVICE_PIPE_SUPPORT: return info.has_int64_atomics;
    case CL_DEVICE_NUMERIC_VERSION: return CL_MAKE_VERSION(3, 0, 0);
    case CL_DEVICE_ERROR_CORRECTION_SUPPORT: return info.corrects_memory_errors;
    case CL_DEVICE_MAX_COMPUTE_UNITS: return info.compute_units;
    case CL_DEVICE_MAX_CLOCK_FREQUENCY: return info.clock_mhz;
    case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS: return 3;
    case CL_DEVICE_ADDRESS_BITS:
    case CL_DEVICE_MAX_WRITE_IMAGE_ARGS:
    case CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS:
    case CL_DEVICE_MAX_CONSTANT_ARGS: return 64;
    case CL_DEVICE_MAX_READ_IMAGE_ARGS: return 128;
    case CL_DEVICE_MAX_SAMPLERS:
    case CL_DEVICE_MAX_ON_DEVICE_QUEUES: return 16;
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR: return chars;
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT: return shorts;
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_INT: return ints;
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT: return floats;
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG: return longs;
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE: return info.has_fp64 ? doubles : 0;
    case CL_DEVICE_MEM_BASE_ADDR_ALIGN: return limits::alignment * 8;
    case CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE: return limits::alignment;
    case CL_DEVICE_GLOBAL_MEM_CACHE_TYPE:
      return info.cache_size > 0 ? CL_READ_WRITE_CACHE : CL_NONE;
    case CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE: return info.type == DeviceInfo::Type::cpu ? 64 : 128;
    case CL_DEVICE_LOCAL_MEM_TYPE: return info.type == DeviceInfo::Type::cpu ? CL_GLOBAL : CL_LOCAL;
    case CL_DEVICE_HOST_UNIFIED_MEMORY: return info.uses_host_memory;
    case CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE:
    case CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE: return limits::device_queue_size;
    case CL_DEVICE_MAX_ON_DEVICE_EVENTS: return 1 << 16;
    case CL_DEVICE_MAX_PIPE_ARGS:
    case CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS: return info.has_int64_atomics ? 16 : 0;
    case CL_DEVICE_PIPE_MAX_PACKET_SIZE: return info.has_int64_atomics ? limits::packet_size : 0;
    // Version 2021 includes 1.0, and its own number does not fit a `cl_version`.
    case CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT: return CL_MAKE_VERSION(1, 0, 0);
    case CL_DEVICE_MAX_NUM_SUB_GROUPS: return info.max_group_size / info.sub_group_size;
    case CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS: return device.has_warps();
    default: return std::nullopt;
  }
}

/// Those that a size or a set of bits answers.
std::optional<cl_ulong> long_word_for(const Device& device, cl_device_info name) {
  static_assert(sizeof(std::size_t) == sizeof(cl_ulong));
  const DeviceInfo& info = device.info();
  constexpr cl_ulong ieee =
      CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF | CL_FP_FMA;
  const cl_ulong wide_scopes = CL_DEVICE_ATOMIC_SCOPE_DEVICE | CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES;
  const cl_ulong atomics = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
                           CL_DEVICE_ATOMIC_ORDER_SEQ_CST | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP |
                           (info.orders_work_groups ? wide_scopes : 0);
  switch (name) {
    case CL_DEVICE_TYPE: return device.type();
    case CL_DEVICE_MAX_WORK_GROUP_SIZE: return info.max_group_size;
    case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: return std::max(info.sub_group_size, 8U);
    case CL_DEVICE_GLOBAL_MEM_SIZE: return info.memory_size;
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return device.max_buffer_size();
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE: return info.cache_size;
    case CL_DEVICE_LOCAL_MEM_SIZE: return info.local_memory_size - info.reserved_local_memory;
    case CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE: return limits::variable_size;
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE:
    case CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE:
    case CL_DEVICE_PRINTF_BUFFER_SIZE: return 1 << 20;
    case CL_DEVICE_MAX_PARAMETER_SIZE: return 1024;
    case CL_DEVICE_IMAGE2D_MAX_WIDTH:
    case CL_DEVICE_IMAGE2D_MAX_HEIGHT: return limits::image_2d_size;
    case CL_DEVICE_IMAGE3D_MAX_WIDTH:
    case CL_DEVICE_IMAGE3D_MAX_HEIGHT:
    case CL_DEVICE_IMAGE3D_MAX_DEPTH: return limits::image_3d_size;
    case CL_DEVICE_IMAGE_MAX_ARRAY_SIZE: return limits::image_layers;
    case CL_DEVICE_IMAGE_MAX_BUFFER_SIZE: return device.image_buffer_size();
    case CL_DEVICE_PROFILING_TIMER_RESOLUTION: return 1000;
    case CL_DEVICE_SINGLE_FP_CONFIG:
      return ieee | (info.has_subnormal_floats ? CL_FP_DENORM : 0) |
             (info.has_exact_division ? CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT : 0);
    case CL_DEVICE_DOUBLE_FP_CONFIG: return info.has_fp64 ? ieee | CL_FP_DENORM : 0;
    case CL_DEVICE_HALF_FP_CONFIG: return CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_DENORM;
    case CL_DEVICE_EXECUTION_CAPABILITIES: return CL_EXEC_KERNEL;
    case CL_DEVICE_QUEUE_ON_HOST_PROPERTIES:
    case CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES:
      return CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;
    case CL_DEVICE_SVM_CAPABILITIES: return svm_capabilities(info.sharing);
    case CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES:
      return CL_DEVICE_QUEUE_SUPPORTED | CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT;
    case CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES: return atomics;
    case CL_DEVICE_ATOMIC_FENCE_CAPABILITIES: return atomics | CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM;
    case float_atomics_query: return float_atomics;
    case double_atomics_query: return has_double_atomics(info) ? float_atomics : 0;
    case half_atomics_query:
    case CL_DEVICE_PARTITION_AFFINITY_DOMAIN: return 0;
    default: return std::nullopt;
  }
}

void get_device_info(Reply reply, cl_device_id handle, cl_device_info name) {
  const Device& device = checked(handle);
  const DeviceInfo& info = device.info();
  if (const auto word = word_for(device, name)) return reply.value<cl_uint>(*word);
  if (const auto word = long_word_for(device, name)) return reply.value<cl_ulong>(*word);
  if (answer_about_hardware(reply, info, name)) return;
  const auto& [x, y, z] = info.max_group_shape;
  switch (name) {
    case CL_DEVICE_NAME: return reply.text(info.name);
    case CL_DEVICE_PROFILE: return reply.text("FULL_PROFILE");
    case CL_DEVICE_VERSION: return reply.text(version_text() + ' ' + info.target);
    // This asks for the last version that takes all earlier programs.
    case CL_DEVICE_OPENCL_C_VERSION: return reply.text("OpenCL C 2.0 Koine");
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS: return reply.list(language_versions());
    case CL_DEVICE_OPENCL_C_FEATURES: return reply.list(features_of(device));
    case CL_DEVICE_EXTENSIONS: return reply.text(names_of(extensions_of(device)));
    case CL_DEVICE_EXTENSIONS_WITH_VERSION: return reply.list(extensions_of(device));
    case CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED: return reply.text("v0000-01-01-00");
    case CL_DEVICE_BUILT_IN_KERNELS:
    case CL_DEVICE_IL_VERSION: return reply.text("");
    case CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION:
    case CL_DEVICE_ILS_WITH_VERSION:
    case CL_DEVICE_PARTITION_TYPE: return reply.nothing();
    case CL_DEVICE_PARTITION_PROPERTIES: return reply.value<cl_device_partition_property>(0);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES: return reply.list(std::array<std::size_t, 3>{x, y, z});
    case CL_DEVICE_PLATFORM: return reply.value<cl_platform_id>(&Platform::instance());
    case CL_DEVICE_PARENT_DEVICE: return reply.value<cl_device_id>(nullptr);
    default: throw Refusal{CL_INVALID_VALUE, formatted("{} has no query {:#x}", info.name, name)};
  }
}

void check_device(cl_device_id device) { checked(device); }

void create_sub_devices(cl_device_id device, const cl_device_partition_property*, cl_uint,
                        cl_device_id*, cl_uint*) {
  checked(device);
  throw Refusal{CL_INVALID_VALUE};
}

void get_host_timer(cl_device_id device, cl_ulong* time) {
  checked(device);
  require(time != nullptr, CL_INVALID_VALUE);
  *time = nanoseconds_now();
}

void get_both_timers(cl_device_id device, cl_ulong* device_time, cl_ulong* host_time) {
  get_host_timer(device, host_time);
  require(device_time != nullptr, CL_INVALID_VALUE);
  *device_time = *host_time;
}

}  // namespace

cl_device_type Device::type() const {
  if (info().type == DeviceInfo::Type::cpu) return CL_DEVICE_TYPE_CPU;
  return info().type == DeviceInfo::Type::gpu ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_ACCELERATOR;
}

std::size_t Device::max_buffer_size() const {
  // Programs ask for just this much, and a GPU's driver keeps some memory for itself.
  return std::min(info().max_buffer_size, info().memory_size / 8 * 7);
}

std::size_t Device::image_buffer_size() const {
  constexpr std::size_t largest_pixel = 16;
  return std::min<std::size_t>(max_buffer_size(), INT32_MAX) / largest_pixel;
}

const Queue& Device::service_queue() {
  std::call_once(opened_, [this] { service_queue_.emplace(koine); });
  return *service_queue_;
}

void add_device_entries(cl_icd_dispatch& table) {
  table.clGetDeviceInfo = entry<get_device_info>;
  table.clRetainDevice = table.clRetainDeviceEXT = entry<check_device>;
  table.clReleaseDevice = table.clReleaseDeviceEXT = entry<check_device>;
  table.clCreateSubDevices = entry<create_sub_devices>;
  table.clGetHostTimer = entry<get_host_timer>;
  table.clGetDeviceAndHostTimer = entry<get_both_timers>;
}

}  // namespace koine::icd
