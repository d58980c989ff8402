#pragma once

// What this folder's source files have in common.

#include <windows.h>

#include <bit>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace koine::os {

/// Between UTF-8 and UTF-16. What is invalid becomes U+FFFD.
std::wstring widened(std::string_view text);
std::string narrowed(std::wstring_view text);

/// An absolute path in the form that may be longer than `MAX_PATH`. A device's name stays as it is.
std::wstring long_path(const std::string& path);

/// Null stands for the program.
std::string file_of_module(HMODULE module);

/// As a phrase, with no full stop.
std::string reason_for(DWORD error);

/// `what` is "<action>: <reason>", and the code compares equal to the nearest `std::errc`.
[[noreturn]] void throw_error(DWORD error, const std::string& action);

/// Calls `fill(buffer, capacity)` with more room until the text fits. It gives the text's length,
/// or at least the capacity if there is no room, or 0 on a failure.
template <class Fill>
std::wstring filled_by(const Fill& fill) {
  for (std::wstring text(MAX_PATH, L'\0');; text.resize(2 * text.size())) {
    const DWORD length = fill(text.data(), static_cast<DWORD>(text.size()));
    if (length < text.size()) return text.substr(0, length);
  }
}

/// A function of a library that is loaded; null if either is absent.
template <class Function>
Function* exported_by(const wchar_t* library, const char* symbol) {
  const HMODULE module = ::GetModuleHandleW(library);
  if (module == nullptr) return nullptr;
  // NOLINTNEXTLINE(bugprone-bitwise-pointer-cast): compilers warn of a cast between function types.
  return std::bit_cast<Function*>(::GetProcAddress(module, symbol));
}

/// Owns a handle of the kernel's.
class Handle {
 public:
  Handle() = default;
  explicit Handle(HANDLE handle) : handle_{handle == INVALID_HANDLE_VALUE ? nullptr : handle} {}
  Handle(Handle&& other) noexcept : handle_{std::exchange(other.handle_, nullptr)} {}
  Handle& operator=(Handle other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Handle() {
    if (is_open()) ::CloseHandle(handle_);
  }

  HANDLE get() const { return handle_; }
  bool is_open() const { return handle_ != nullptr; }

 private:
  HANDLE handle_ = nullptr;
};

/// Both wait, so the handle is not an overlapped one. They give false on a failure, and `read_some`
/// adds nothing at the end.
bool write_all(HANDLE file, std::string_view bytes);
bool read_some(HANDLE file, std::string& bytes, DWORD most);

/// Undoes `with_utf8_terminal`, for a console outlives the program.
void restore_terminal();

/// At once, with no handler or destructor run, and so without the loader's lock.
[[noreturn]] void end_process(DWORD status);

}  // namespace koine::os
