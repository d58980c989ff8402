#include <charconv>
#include <koine/device.hpp>
#include <mutex>
#include <optional>

#include "runtime/api/local_rank.hpp"
#include "runtime/base/checks.hpp"
#include "runtime/base/internals.hpp"
#include "runtime/base/shutdown.hpp"
#include "runtime/memory/device_state.hpp"
#include "runtime/program/compiler_helper.hpp"
#include "support/environment.hpp"
#include "support/text.hpp"

namespace koine {
namespace {

using detail::Code;
using detail::fail;

BackendInfo discover(const backend::Backend& backend) {
  std::optional<detail::EarlyCompilerStart> compiler;
  backend::Discovery found{.before_start = [&] { compiler.emplace(backend.name); }};
  try {
    if (is_checking_races() && !backend.can_check_races) {
      found.note("it is left out, since KOINE_CHECK=races runs kernels on Oclgrind");
    } else {
      backend.discover(found);
    }
  } catch (const Error& error) {
    found.note(error.what());
  }
  if (!found.devices.empty()) {
    prepare_for_shutdown();
    if (compiler) compiler->keep();
  }
  BackendInfo info{backend.name, found.library, {}, found.problem, found.tried};
  for (auto& device : found.devices) {
    device->info.backend = backend.name;
    device->info.index = static_cast<std::uint32_t>(info.devices.size());
    // Never destroyed, so that handles may outlive `main`.
    auto& state = *new detail::DeviceState{backend, std::move(device)};
    info.devices.push_back(detail::Internals::wrap<Device>(state));
  }
  return info;
}

std::string choice_or_variable(std::string_view choice, const char* variable) {
  return std::string{trimmed(choice.empty() ? environment(variable).value_or("") : choice)};
}

/// A long number, like 4090, is part of a name.
bool is_chosen(const DeviceInfo& info, const std::string& choice) {
  constexpr std::size_t longest_index = 2;
  std::uint32_t index = 0;
  const char* end = choice.data() + choice.size();
  if (!choice.empty() && choice.size() <= longest_index &&
      std::from_chars(choice.data(), end, index).ptr == end) {
    return info.index == index;
  }
  return lower_case(info.name).find(lower_case(choice)) != std::string::npos;
}

[[noreturn]] void fail_to_select(const std::vector<std::string>& backends,
                                 const std::string& choice) {
  std::string message = backends.size() == 1 ? "no " + backends[0] + " device" : "no device";
  message += choice.empty() ? " was found" : formatted(" matches '{}'", choice);
  for (const std::string& name : backends) {
    const BackendInfo& backend = backend_info(name);
    for (const Device& device : backend.devices) {
      message += formatted("\n{} {}: {}", backend.name, device.info().index, device.name());
    }
    if (!backend.problem.empty()) message += formatted("\n{}: {}", backend.name, backend.problem);
  }
  throw Error{Code::no_device, message + "\n`koine doctor` tells more."};
}

/// A card comes before an integrated GPU, which drivers may well number first.
std::vector<Device> best_first(const std::string& backend) {
  std::vector<Device> devices = backend_info(backend).devices;
  std::ranges::stable_partition(
      devices, [](const Device& device) { return !device.info().uses_host_memory; });
  return devices;
}

Device best_match(const std::vector<std::string>& backends, const std::string& choice) {
  std::optional<Device> best;
  for (const std::string& name : backends) {
    for (const Device& found : best_first(name)) {
      if (!is_chosen(found.info(), choice)) continue;
      // Nothing later can beat a GPU, so the other drivers need not be loaded.
      if (found.info().type == DeviceInfo::Type::gpu) return found;
      if (!best || found.info().type < best->info().type) best = found;
    }
  }
  if (!best) fail_to_select(backends, choice);
  return *best;
}

/// The devices of its back end that are of its kind: an integrated GPU is no peer of a card.
std::vector<Device> peers_of(const Device& device) {
  const DeviceInfo& own = device.info();
  std::vector<Device> peers = backend_info(own.backend).devices;
  std::erase_if(peers, [&](const Device& other) {
    return other.info().type != own.type || other.info().uses_host_memory != own.uses_host_memory;
  });
  return peers;
}

std::vector<std::string> backends_named(std::string_view name) {
  return name.empty() ? backend_names() : std::vector{backend_info(name).name};
}

}  // namespace

std::vector<std::string> backend_names() {
  std::vector<std::string> names;
  for (const backend::Backend* backend : backend::built_in()) names.emplace_back(backend->name);
  return names;
}

const BackendInfo& backend_info(std::string_view name) {
  struct Slot {
    std::once_flag once;
    BackendInfo info;
  };
  const auto backends = backend::built_in();
  static auto& slots = *new std::vector<Slot>(backends.size());
  for (std::size_t i = 0; i < backends.size(); ++i) {
    if (lower_case(name) != backends[i]->name) continue;
    std::call_once(slots[i].once, [&] { slots[i].info = discover(*backends[i]); });
    return slots[i].info;
  }
  fail(Code::no_device, "this build of Koine has no back end '{}'; it has {}", name,
       joined(backend_names(), ", "));
}

std::vector<Device> Device::all(std::string_view backend) {
  if (is_checking_races()) backend = {};
  std::vector<Device> devices;
  for (const std::string& name : backends_named(backend)) {
    const std::vector<Device> found = best_first(name);
    devices.insert(devices.end(), found.begin(), found.end());
  }
  std::ranges::stable_sort(devices, {}, [](const Device& device) { return device.info().type; });
  return devices;
}

Device Device::select(std::string_view backend, std::string_view device) {
  const auto backends = backends_named(choice_or_variable(backend, "KOINE_BACKEND"));
  const std::string choice = choice_or_variable(device, "KOINE_DEVICE");
  if (is_checking_races()) {
    if (!backend.empty() || !device.empty())
      detail::remark_on_races("the check for races runs on Oclgrind, whatever device is asked for");
    return best_match(backend_names(), "");
  }
  if (lower_case(choice) != "local-rank") return best_match(backends, choice);
  const std::uint32_t rank = detail::local_rank();
  const std::vector<Device> peers = peers_of(best_match(backends, ""));
  return peers[rank % peers.size()];
}

Device Device::from_args(int& argc, char** argv) {
  std::string_view backend;
  std::string_view device;
  std::vector<char*> kept;
  bool has_flags = true;
  for (int i = 0; i < argc; ++i) {
    const std::string_view word = argv[i];
    const std::string_view flag = word.substr(0, word.find('='));
    has_flags = has_flags && word != "--";
    if (i == 0 || !has_flags || (flag != "--backend" && flag != "--device")) {
      kept.push_back(argv[i]);
      continue;
    }
    std::string_view& value = flag == "--backend" ? backend : device;
    if (flag != word) {
      value = word.substr(flag.size() + 1);
    } else {
      value = ++i < argc ? argv[i] : "";
    }
    if (value.empty() || value.starts_with("--")) {
      fail(Code::invalid_argument, "{} needs a value", flag);
    }
  }
  std::ranges::copy(kept, argv);
  if (std::cmp_less(kept.size(), argc)) argv[kept.size()] = nullptr;
  argc = static_cast<int>(kept.size());
  return select(backend, device);
}

const DeviceInfo& Device::info() const { return state_->info(); }

void Device::trim() const {
  state_->pool().release_all();
  state_->stager().release();
  state_->collect();
}

}  // namespace koine
