// `koine devices` and `koine cache`.

#include <nlohmann/json.hpp>
#include <ostream>

#include "cli/subcommands.hpp"
#include "support/environment.hpp"
#include "support/formatted.hpp"
#include "support/os/paths.hpp"

namespace koine::cli {
namespace {

using Json = nlohmann::ordered_json;

const char* name_of(DeviceInfo::Type type) {
  return std::array{"gpu", "accelerator", "cpu"}.at(static_cast<std::size_t>(type));
}

const char* name_of(Feature::Support support) {
  return std::array{"native", "supplied", "unavailable"}.at(static_cast<std::size_t>(support));
}

const char* name_of(Sharing sharing) {
  return std::array{"none", "coarse", "fine", "atomics"}.at(static_cast<std::size_t>(sharing));
}

Json json_of(const DeviceInfo& info) {
  Json features = Json::object();
  for (const Feature& feature : info.features) {
    features[feature.name] = {{"support", name_of(feature.support)}, {"note", feature.note}};
  }
  return {{"backend", info.backend},
          {"index", info.index},
          {"name", info.name},
          {"type", name_of(info.type)},
          {"vendor", info.vendor},
          {"architecture", info.architecture},
          {"driver_version", info.driver_version},
          {"target", info.target},
          {"compute_units", info.compute_units},
          {"clock_mhz", info.clock_mhz},
          {"max_group_size", info.max_group_size},
          {"max_group_shape", info.max_group_shape},
          {"memory_size", info.memory_size},
          {"max_buffer_size", info.max_buffer_size},
          {"local_memory_size", info.local_memory_size},
          {"cache_size", info.cache_size},
          {"fp16", info.has_fp16},
          {"fp64", info.has_fp64},
          {"uses_host_memory", info.uses_host_memory},
          {"sharing", name_of(info.sharing)},
          {"features", features}};
}

std::string text_of(const DeviceInfo& info) {
  std::string text = formatted("{} {}: {}\n", info.backend, info.index, info.name);
  const auto line = [&text](std::string_view label, std::string_view value) {
    text += formatted("  {:<25}{}\n", label, value);
  };
  const auto& [x, y, z] = info.max_group_shape;
  line("type", formatted("{} by {}{}{}", name_of(info.type), info.vendor,
                         info.architecture.empty() ? "" : ", ", info.architecture));
  line("driver", info.driver_version);
  line("target", info.target);
  line("compute units", formatted("{} at {} MHz", info.compute_units, info.clock_mhz));
  line("largest group", formatted("{}, within {} x {} x {}", info.max_group_size, x, y, z));
  line("memory",
       formatted("{}; {} a buffer; {} local", spelled_bytes(info.memory_size),
                 spelled_bytes(info.max_buffer_size), spelled_bytes(info.local_memory_size)));
  for (const auto& [name, support, note] : info.features) {
    line(name, formatted("{}{}{}{}", name_of(support),
                         support == Feature::Support::supplied ? " by Koine" : "",
                         note.empty() ? "" : ": ", note));
  }
  return text;
}

}  // namespace

std::string spelled_bytes(std::uint64_t bytes) {
  constexpr std::array units{"bytes", "KiB", "MiB", "GiB", "TiB"};
  auto amount = static_cast<double>(bytes);
  std::size_t unit = 0;
  for (; amount >= 1024 && unit + 1 < units.size(); ++unit) amount /= 1024;
  return formatted("{:.{}g} {}", amount, amount < 999.5 ? 3 : 4, units[unit]);
}

void list_devices(const Invocation& invocation, const Streams& streams) {
  const std::string backend =
      !invocation.backend.empty() ? invocation.backend : environment("KOINE_BACKEND").value_or("");
  const std::vector<Device> devices = Device::all(backend);
  if (invocation.json) {
    Json list = Json::array();
    for (const Device& device : devices) list.push_back(json_of(device.info()));
    streams.out << list.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
  } else {
    for (const Device& device : devices) streams.out << text_of(device.info()) << '\n';
  }
  streams.out.flush();

  std::string problems;
  for (const std::string& name : backend.empty() ? backend_names() : std::vector{backend}) {
    const BackendInfo& info = backend_info(name);
    if (!info.problem.empty()) problems += formatted("{}: {}\n", info.name, info.problem);
  }
  if (devices.empty()) {
    throw Error{Error::Code::no_device,
                "no device was found\n" + problems + "`koine doctor` tells more."};
  }
  streams.err << problems;
}

void manage_cache(const Invocation& invocation, const Streams& streams) {
  if (invocation.clear) clear_cache();
  const CacheInfo cache = cache_info();
  if (cache.folder.empty()) {
    throw Error{Error::Code::file,
                "there is no cache: set KOINE_CACHE_DIR to a folder that only you can write"};
  }
  streams.out << formatted("{}: {} entries, {} of {}\n", os::text_of(cache.folder), cache.entries,
                           spelled_bytes(cache.size), spelled_bytes(cache.limit));
}

}  // namespace koine::cli
