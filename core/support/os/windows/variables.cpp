#include "support/os/variables.hpp"

#include "support/os/windows/win32.hpp"

namespace koine::os {

// The C library's copy would miss what the program sets through another C library, or through none.
std::optional<std::string> variable(const char* name) {
  const std::wstring wide_name = widened(name);
  if (wide_name.empty() || ::GetEnvironmentVariableW(wide_name.c_str(), nullptr, 0) == 0) {
    return std::nullopt;
  }
  return narrowed(filled_by([&](wchar_t* buffer, DWORD capacity) {
    return ::GetEnvironmentVariableW(wide_name.c_str(), buffer, capacity);
  }));
}

}  // namespace koine::os
