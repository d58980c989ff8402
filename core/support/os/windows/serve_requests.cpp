#include "support/os/serve_requests.hpp"

#include <future>

#include "support/os/windows/helper_order.hpp"
#include "support/os/windows/standard_output.hpp"

namespace koine::os {
namespace {

/// Ends the process if the host has gone.
std::string read_folder(HANDLE input) {
  std::string folder;
  // Byte by byte, to leave the request unread.
  do {
    const std::size_t used = folder.size();
    if (!read_some(input, folder, 1) || folder.size() == used) end_process(0);
  } while (folder.back() != end_of_folder);
  folder.pop_back();
  return folder;
}

}  // namespace

void serve_requests(const std::function<void()>& prepare, std::chrono::milliseconds idle_limit) {
  const HANDLE input = ::GetStdHandle(STD_INPUT_HANDLE);
  if (::GetFileType(input) != FILE_TYPE_PIPE) {
    throw_error(ERROR_PIPE_NOT_CONNECTED, "its input comes from no host");
  }
  ::SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
  const HANDLE output = reserved_output();
  prepare();
  // A folder cannot be deleted while a process is in it.
  ::SetCurrentDirectoryW(filled_by([](wchar_t* buffer, DWORD capacity) {
                           return ::GetSystemDirectoryW(buffer, capacity);
                         }).c_str());

  auto folder = std::async(std::launch::async, read_folder, input);
  if (folder.wait_for(idle_limit) == std::future_status::timeout) end_process(0);
  // A folder that cannot be entered has no files to read either.
  ::SetCurrentDirectoryW(widened(folder.get()).c_str());
  write_all(output, {&order_is_taken, 1});
}

}  // namespace koine::os
