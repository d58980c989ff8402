#include "support/os/windows/win32.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "support/formatted.hpp"

namespace koine::os {
namespace {

/// The standard libraries' own give their messages in the legacy code page.
class Win32Errors final : public std::error_category {
 public:
  const char* name() const noexcept override { return "win32"; }
  std::string message(int error) const override { return reason_for(static_cast<DWORD>(error)); }
  std::error_condition default_error_condition(int error) const noexcept override {
    return std::system_category().default_error_condition(error);
  }
};

}  // namespace

std::wstring widened(std::string_view text) {
  std::wstring wide(text.size(), L'\0');
  const auto size = static_cast<int>(text.size());
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): its size follows.
  wide.resize(::MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size));
  return wide;
}

std::string narrowed(std::wstring_view text) {
  std::string narrow(3 * text.size(), '\0');
  narrow.resize(::WideCharToMultiByte(CP_UTF8, 0, text.data(), static_cast<int>(text.size()),
                                      narrow.data(), static_cast<int>(narrow.size()), nullptr,
                                      nullptr));
  return narrow;
}

std::wstring long_path(const std::string& path) {
  std::wstring full = filled_by([given = widened(path)](wchar_t* buffer, DWORD capacity) {
    return ::GetFullPathNameW(given.c_str(), capacity, buffer, nullptr);
  });
  if (full.empty() || full.starts_with(LR"(\\?\)") || full.starts_with(LR"(\\.\)")) return full;
  return full.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + full.substr(1) : LR"(\\?\)" + full;
}

std::string file_of_module(HMODULE module) {
  return narrowed(filled_by([module](wchar_t* buffer, DWORD capacity) {
    return ::GetModuleFileNameW(module, buffer, capacity);
  }));
}

std::string reason_for(DWORD error) {
  std::array<wchar_t, 512> room{};
  const DWORD length = ::FormatMessageW(
      FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK,
      nullptr, error, 0, room.data(), static_cast<DWORD>(room.size()), nullptr);
  std::string reason = narrowed({room.data(), length});
  reason.erase(reason.find_last_not_of(". \r\n") + 1);
  return reason.empty() ? formatted("error {}", error) : reason;
}

void throw_error(DWORD error, const std::string& action) {
  static const auto& category = *new Win32Errors;
  throw std::system_error{static_cast<int>(error), category, action};
}

bool write_all(HANDLE file, std::string_view bytes) {
  for (DWORD written = 0; !bytes.empty(); bytes.remove_prefix(written)) {
    const auto size = static_cast<DWORD>(std::min<std::size_t>(bytes.size(), 1U << 24));
    if (::WriteFile(file, bytes.data(), size, &written, nullptr) == 0) return false;
  }
  return true;
}

bool read_some(HANDLE file, std::string& bytes, DWORD most) {
  const std::size_t used = bytes.size();
  bytes.resize(used + most);
  DWORD count = 0;
  const bool is_read = ::ReadFile(file, bytes.data() + used, most, &count, nullptr) != 0;
  bytes.resize(used + count);
  return is_read || ::GetLastError() == ERROR_BROKEN_PIPE;
}

void end_process(DWORD status) {
  ::TerminateProcess(::GetCurrentProcess(), status);
  std::abort();
}

}  // namespace koine::os
