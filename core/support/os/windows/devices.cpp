#include "support/os/windows/devices.hpp"

#include "support/os/windows/win32.hpp"

#include <setupapi.h>

#include <array>
#include <memory>

namespace koine::os {
namespace {

constexpr GUID display_adapters{
    0x4D36E968, 0xE325, 0x11CE, {0xBF, 0xC1, 0x08, 0x00, 0x2B, 0xE1, 0x03, 0x18}};
constexpr GUID software_components{
    0x5C4C3332, 0x344D, 0x483C, {0x87, 0x39, 0x25, 0x9E, 0x93, 0x4C, 0x9C, 0xC8}};

/// It is given out less two characters, so that a list in it always has an end.
using TextRoom = std::array<wchar_t, 4096>;
constexpr DWORD bytes_of_room = sizeof(TextRoom) - 2 * sizeof(wchar_t);

/// The first text of it.
std::string property_of(HDEVINFO set, SP_DEVINFO_DATA& device, DWORD property) {
  TextRoom room{};
  ::SetupDiGetDeviceRegistryPropertyW(set, &device, property, nullptr,
                                      reinterpret_cast<BYTE*>(room.data()), bytes_of_room, nullptr);
  return narrowed(room.data());
}

std::vector<std::string> opencl_drivers_of(HDEVINFO set, SP_DEVINFO_DATA& device) {
  const HKEY key = ::SetupDiOpenDevRegKey(set, &device, DICS_FLAG_GLOBAL, 0, DIREG_DRV, KEY_READ);
  if (key == INVALID_HANDLE_VALUE) return {};
  TextRoom room{};
  DWORD size = bytes_of_room;
  const LSTATUS status =
      ::RegGetValueW(key, nullptr, L"OpenCLDriverName", RRF_RT_REG_SZ | RRF_RT_REG_MULTI_SZ,
                     nullptr, room.data(), &size);
  ::RegCloseKey(key);
  std::vector<std::string> drivers;
  if (status != ERROR_SUCCESS) return drivers;
  for (std::wstring_view name = room.data(); !name.empty(); name = &name.back() + 2) {
    drivers.push_back(narrowed(name));
  }
  return drivers;
}

}  // namespace

std::vector<GraphicsDevice> graphics_devices() {
  std::vector<GraphicsDevice> devices;
  for (const GUID& kind : {display_adapters, software_components}) {
    const HDEVINFO set = ::SetupDiGetClassDevsW(&kind, nullptr, nullptr, DIGCF_PRESENT);
    if (set == INVALID_HANDLE_VALUE) continue;
    const std::unique_ptr<void, decltype(&::SetupDiDestroyDeviceInfoList)> owner{
        set, ::SetupDiDestroyDeviceInfoList};
    SP_DEVINFO_DATA device{sizeof device};
    for (DWORD i = 0; ::SetupDiEnumDeviceInfo(set, i, &device) != 0; ++i) {
      devices.push_back({property_of(set, device, SPDRP_HARDWAREID),
                         property_of(set, device, SPDRP_SERVICE), opencl_drivers_of(set, device)});
    }
  }
  return devices;
}

}  // namespace koine::os
