#include "support/os/files.hpp"

#include <algorithm>
#include <random>

#include "support/environment.hpp"
#include "support/formatted.hpp"
#include "support/os/paths.hpp"
#include "support/os/windows/win32.hpp"

namespace koine::os {
namespace {

/// Others may rename, replace or delete the file meanwhile, as they may elsewhere.
Handle open_file(const std::wstring& path, DWORD access, DWORD disposition, DWORD flags = 0) {
  constexpr DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
  return Handle{::CreateFileW(path.c_str(), access, sharing, nullptr, disposition, flags, nullptr)};
}

void write_parts(const Handle& file, std::initializer_list<std::string_view> parts,
                 const std::string& path) {
  const auto write = [&](std::string_view part) { return write_all(file.get(), part); };
  if (file.is_open() && std::ranges::all_of(parts, write)) return;
  const DWORD error = ::GetLastError();
  throw_error(error, "cannot write " + path);
}

/// Where the links in `path` lead; itself if there is no such file.
std::wstring final_path(const std::wstring& path) {
  const Handle file = open_file(path, 0, OPEN_EXISTING);
  if (!file.is_open()) return path;
  const std::wstring found = filled_by([&](wchar_t* buffer, DWORD capacity) {
    return ::GetFinalPathNameByHandleW(file.get(), buffer, capacity, 0);
  });
  return found.empty() ? path : found;
}

bool is_link(const std::wstring& path) {
  const DWORD attributes = ::GetFileAttributesW(path.c_str());
  return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0;
}

std::wstring temporary_name() {
  std::random_device random;
  return widened(formatted(".koine-{:08x}{:08x}.tmp", random(), random()));
}

/// A file cannot be replaced while it is open, in a reader or a virus scanner, so this tries for
/// about a second. Gives the error, or 0.
DWORD rename_over(const std::wstring& from, const std::wstring& to) {
  for (DWORD pause = 1;; pause *= 2) {
    if (::MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING) != 0) return 0;
    const DWORD error = ::GetLastError();
    const bool is_in_use = error == ERROR_ACCESS_DENIED || error == ERROR_SHARING_VIOLATION;
    if (!is_in_use || pause > 512) return error;
    ::Sleep(pause);
  }
}

}  // namespace

std::string file_identity(const std::string& path) {
  const Handle file = open_file(long_path(path), 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
  BY_HANDLE_FILE_INFORMATION info{};
  if (!file.is_open() || ::GetFileInformationByHandle(file.get(), &info) == 0) return {};
  return formatted("{}.{}:{}.{}:{}.{}", info.nFileIndexHigh, info.nFileIndexLow, info.nFileSizeHigh,
                   info.nFileSizeLow, info.ftLastWriteTime.dwHighDateTime,
                   info.ftLastWriteTime.dwLowDateTime);
}

std::string read_file(const std::string& path, std::uint64_t limit) {
  const auto too_large = [&] {
    return std::system_error{std::make_error_code(std::errc::file_too_large),
                             formatted("cannot read {} (the limit is {} bytes)", path, limit)};
  };
  const std::string action = "cannot read " + path;
  const std::wstring wide = long_path(path);
  const Handle file = open_file(wide, GENERIC_READ, OPEN_EXISTING);
  if (!file.is_open()) throw_error(::GetLastError(), action);
  LARGE_INTEGER size{};
  if (::GetFileType(file.get()) == FILE_TYPE_DISK) ::GetFileSizeEx(file.get(), &size);
  const auto expected = static_cast<std::uint64_t>(size.QuadPart);
  if (expected > limit) throw too_large();

  constexpr DWORD block = 1U << 16;
  std::string bytes;
  bytes.reserve(expected + block);
  for (std::size_t used = 0;; used = bytes.size()) {
    if (!read_some(file.get(), bytes, block)) throw_error(::GetLastError(), action);
    if (bytes.size() == used) return bytes;
    if (bytes.size() > limit) throw too_large();
  }
}

// A new file has its folder's permissions, which `make_private_folder` has seen to.
void replace_file(const std::string& path, std::initializer_list<std::string_view> parts,
                  Readers /*readers*/) {
  const std::wstring given = long_path(path);
  if (given.starts_with(LR"(\\.\)")) {
    write_parts(open_file(given, GENERIC_WRITE, OPEN_EXISTING), parts, path);
    return;
  }
  const std::wstring target = is_link(given) ? final_path(given) : given;
  const std::wstring temporary = target.substr(0, target.rfind(L'\\') + 1) + temporary_name();
  try {
    write_parts(open_file(temporary, GENERIC_WRITE, CREATE_NEW), parts, path);
    if (const DWORD error = rename_over(temporary, target))
      throw_error(error, "cannot write " + path);
  } catch (...) {
    ::DeleteFileW(temporary.c_str());
    throw;
  }
}

void check_can_write_in(const std::string& folder) {
  const std::wstring path = long_path(folder + '/' + narrowed(temporary_name()));
  const std::string filling(std::size_t{64} << 10, ' ');
  const std::string place = "in " + folder;
  write_parts(open_file(path, GENERIC_WRITE, CREATE_NEW, FILE_FLAG_DELETE_ON_CLOSE), {filling},
              place);
}

std::string user_cache_folder() { return environment("LOCALAPPDATA").value_or(""); }

// Not the roaming folder: what Koine keeps is about this machine's devices.
std::string user_data_folder() { return user_cache_folder(); }

std::string temporary_folder() {
  return narrowed(
      filled_by([](wchar_t* buffer, DWORD capacity) { return ::GetTempPathW(capacity, buffer); }));
}

std::string own_binary_path() {
  static const wchar_t anchor = 0;
  HMODULE module = nullptr;
  ::GetModuleHandleExW(
      GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
      &anchor, &module);
  return file_of_module(module);
}

}  // namespace koine::os
