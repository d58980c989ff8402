#include "vendor_queries.hpp"

#include <CL/cl_ext.h>

#include <charconv>

#include "support/formatted.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace koine::icd {
namespace {

constexpr cl_uint nvidia = 0x10DE;
constexpr cl_uint amd = 0x1002;
constexpr cl_uint intel = 0x8086;

// NVIDIA's driver has these beyond Khronos's header.
constexpr cl_device_info copy_engines_query = 0x4007;
constexpr cl_device_info pci_bus_query = 0x4008;
constexpr cl_device_info pci_slot_query = 0x4009;
constexpr cl_device_info pci_domain_query = 0x400A;

cl_uint vendor_number(const DeviceInfo& info) {
  const std::string vendor = lower_case(info.vendor);
  const auto is = [&](const char* name) { return vendor.find(name) != std::string::npos; };
  if (is("nvidia")) return nvidia;
  if (is("intel")) return intel;
  return is("amd") || is("advanced micro") ? amd : 0;
}

/// 90 for `sm_90`, or 0x90a for `gfx90a`; unset if the architecture has another prefix.
std::optional<cl_uint> architecture_number(const DeviceInfo& info, std::string_view prefix,
                                           int base) {
  if (!info.architecture.starts_with(prefix)) return std::nullopt;
  const std::string_view digits = std::string_view{info.architecture}.substr(prefix.size());
  cl_uint number = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), number, base);
  return number;
}

std::optional<cl_uint> nvidia_capability(const DeviceInfo& info) {
  return architecture_number(info, "sm_", 10);
}
std::optional<cl_uint> amd_processor(const DeviceInfo& info) {
  return architecture_number(info, "gfx", 16);
}

std::optional<cl_uint> nvidia_word_for(const DeviceInfo& info, cl_uint capability,
                                       cl_device_info name) {
  const PciAddress pci = info.pci_address.value_or(PciAddress{});
  switch (name) {
    case CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV: return capability / 10;
    case CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV: return capability % 10;
    case CL_DEVICE_REGISTERS_PER_BLOCK_NV: return info.registers_per_group;
    case CL_DEVICE_WARP_SIZE_NV: return info.sub_group_size;
    case CL_DEVICE_GPU_OVERLAP_NV: return info.copy_engines > 0;
    case CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV: return info.has_watchdog;
    case CL_DEVICE_INTEGRATED_MEMORY_NV: return info.uses_host_memory;
    case copy_engines_query: return info.copy_engines;
    case pci_bus_query: return pci.bus;
    case pci_slot_query: return pci.device;
    case pci_domain_query: return pci.domain;
    default: return std::nullopt;
  }
}

/// The shape of a compute unit goes by its generation: GCN and CDNA, or RDNA from gfx10 on.
std::optional<cl_uint> amd_word_for(const DeviceInfo& info, cl_uint processor,
                                    cl_device_info name) {
  const cl_uint major = (processor >> 12) * 10 + (processor >> 8 & 15);
  switch (name) {
    case CL_DEVICE_SIMD_PER_COMPUTE_UNIT_AMD: return 4;
    case CL_DEVICE_SIMD_WIDTH_AMD: return major >= 10 ? 32 : 16;
    case CL_DEVICE_SIMD_INSTRUCTION_WIDTH_AMD: return 1;
    case CL_DEVICE_WAVEFRONT_WIDTH_AMD: return info.sub_group_size;
    case CL_DEVICE_LOCAL_MEM_SIZE_PER_COMPUTE_UNIT_AMD: return info.local_memory_size;
    case CL_DEVICE_LOCAL_MEM_BANKS_AMD: return 32;
    case CL_DEVICE_GFXIP_MAJOR_AMD: return major;
    case CL_DEVICE_GFXIP_MINOR_AMD: return processor >> 4 & 15;
    case CL_DEVICE_GLOBAL_MEM_CHANNEL_BANKS_AMD: return 4;
    case CL_DEVICE_GLOBAL_MEM_CHANNEL_BANK_WIDTH_AMD: return 256;
    // HIP does not tell these, or Koine has no such thing.
    case CL_DEVICE_GLOBAL_MEM_CHANNELS_AMD:
    case CL_DEVICE_PCIE_ID_AMD:
    case CL_DEVICE_AVAILABLE_ASYNC_QUEUES_AMD:
    case CL_DEVICE_THREAD_TRACE_SUPPORTED_AMD: return 0;
    default: return std::nullopt;
  }
}

/// `cl_device_topology_amd`, which Khronos's header lacks.
std::array<cl_uchar, 24> topology_of(const PciAddress& pci) {
  std::array<cl_uchar, 24> topology{1};  // On PCIe.
  topology[21] = static_cast<cl_uchar>(pci.bus);
  topology[22] = static_cast<cl_uchar>(pci.device);
  topology[23] = static_cast<cl_uchar>(pci.function);
  return topology;
}

bool answer_as_amd(const Reply& reply, const DeviceInfo& info, cl_uint processor,
                   cl_device_info name) {
  const std::size_t kibibytes = info.memory_size >> 10;
  switch (name) {
    case CL_DEVICE_BOARD_NAME_AMD: reply.text(info.name); break;
    case CL_DEVICE_TOPOLOGY_AMD:
      reply.list(topology_of(info.pci_address.value_or(PciAddress{})));
      break;
    // Koine does not know what other programs hold.
    case CL_DEVICE_GLOBAL_FREE_MEMORY_AMD: reply.list(std::array{kibibytes, kibibytes}); break;
    case CL_DEVICE_PROFILING_TIMER_OFFSET_AMD: reply.value<cl_ulong>(0); break;
    case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_AMD: reply.value<std::size_t>(256); break;
    case CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD: reply.value<std::size_t>(info.max_group_size); break;
    case CL_DEVICE_PREFERRED_CONSTANT_BUFFER_SIZE_AMD: reply.value<std::size_t>(16 << 10); break;
    default:
      const std::optional<cl_uint> word = amd_word_for(info, processor, name);
      if (!word) return false;
      reply.value<cl_uint>(*word);
  }
  return true;
}

using Uuid = std::array<std::uint8_t, CL_UUID_SIZE_KHR>;

/// The same in every process.
Uuid uuid_for(const std::string& description) {
  const std::string digits = content_hash(description);
  Uuid uuid{};
  for (std::size_t i = 0; i < uuid.size(); ++i)
    std::from_chars(&digits[2 * i], &digits[2 * i] + 2, uuid.at(i), 16);
  return uuid;
}

/// The vendors' own OpenCL spells them out, and programs compare the whole text.
std::string vendor_name(const DeviceInfo& info) {
  if (nvidia_capability(info)) return "NVIDIA Corporation";
  return amd_processor(info) ? "Advanced Micro Devices, Inc." : info.vendor;
}

bool answer_about_identity(const Reply& reply, const DeviceInfo& info, cl_device_info name) {
  const PciAddress pci = info.pci_address.value_or(PciAddress{});
  switch (name) {
    case CL_DEVICE_VENDOR_ID: reply.value<cl_uint>(vendor_number(info)); break;
    case CL_DEVICE_VENDOR: reply.text(vendor_name(info)); break;
    // Programs read the number at its start, and keep their binaries by the whole of it.
    case CL_DRIVER_VERSION:
      reply.text(
          formatted("{} (Koine {} on {})", info.driver_release, version(), info.driver_version));
      break;
    case CL_DEVICE_UUID_KHR:
      reply.list(
          info.uuid.value_or(uuid_for(formatted("{} {} {}", info.backend, info.index, info.name))));
      break;
    case CL_DRIVER_UUID_KHR: reply.list(uuid_for(version_text() + info.driver_version)); break;
    // Only Windows has these.
    case CL_DEVICE_LUID_VALID_KHR:
    case CL_DEVICE_NODE_MASK_KHR: reply.value<cl_uint>(0); break;
    case CL_DEVICE_LUID_KHR: reply.list(std::array<cl_uchar, CL_LUID_SIZE_KHR>{}); break;
    case CL_DEVICE_PCI_BUS_INFO_KHR:
      if (!info.pci_address) return false;
      reply.value<cl_device_pci_bus_info_khr>({pci.domain, pci.bus, pci.device, pci.function});
      break;
    default: return false;
  }
  return true;
}

bool answer_about_dot_products(const Reply& reply, const DeviceInfo& info, cl_device_info name) {
  const cl_bool has_instruction = nvidia_capability(info).value_or(0) > 60;
  switch (name) {
    case CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR:
      reply.value<cl_bitfield>(CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR |
                               CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR);
      return true;
    case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR:
    case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR:
      // Saturating takes more instructions.
      reply.value<cl_device_integer_dot_product_acceleration_properties_khr>(
          {has_instruction, has_instruction, has_instruction, CL_FALSE, CL_FALSE, CL_FALSE});
      return true;
    default: return false;
  }
}

}  // namespace

Offers hardware_extensions_of(const DeviceInfo& info) {
  Offers offers{offer("cl_khr_device_uuid"),
                offer("cl_khr_integer_dot_product", CL_MAKE_VERSION(2, 0, 0))};
  const auto add_if = [&](bool condition, std::initializer_list<const char*> names) {
    for (const char* name : names) {
      if (condition) offers.push_back(offer(name));
    }
  };
  add_if(info.pci_address.has_value(), {"cl_khr_pci_bus_info"});
  add_if(nvidia_capability(info).has_value(),
         {"cl_nv_compiler_options", "cl_nv_device_attribute_query", "cl_nv_pragma_unroll"});
  add_if(amd_processor(info).has_value(),
         {"cl_amd_device_attribute_query", "cl_amd_media_ops", "cl_amd_media_ops2"});
  return offers;
}

bool answer_about_hardware(const Reply& reply, const DeviceInfo& info, cl_device_info name) {
  if (const std::optional<cl_uint> capability = nvidia_capability(info)) {
    if (const std::optional<cl_uint> word = nvidia_word_for(info, *capability, name)) {
      reply.value<cl_uint>(*word);
      return true;
    }
  }
  const std::optional<cl_uint> processor = amd_processor(info);
  return (processor && answer_as_amd(reply, info, *processor, name)) ||
         answer_about_identity(reply, info, name) || answer_about_dot_products(reply, info, name);
}

}  // namespace koine::icd
