// A DLL with this file in it is never unloaded, like a library that is linked with `-z nodelete`.

#include <windows.h>

namespace {

bool pin_own_module() {
  static const wchar_t anchor = 0;
  HMODULE module = nullptr;
  return ::GetModuleHandleExW(
             GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN, &anchor,
             &module) != 0;
}

[[maybe_unused]] const bool is_pinned = pin_own_module();

}  // namespace
