#include "support/os/windows/child.hpp"

#include <algorithm>
#include <random>
#include <vector>

#include "support/formatted.hpp"
#include "support/os/paths.hpp"

namespace koine::os {
namespace {

/// As the C library reads it back: backslashes are special only before a quote.
std::wstring quoted_word(const std::wstring& word) {
  if (!word.empty() && word.find_first_of(L" \t\n\v\"") == word.npos) return word;
  std::wstring text = L"\"";
  std::size_t backslashes = 0;
  for (const wchar_t c : word) {
    if (c == L'"') text.append(backslashes + 1, L'\\');
    backslashes = c == L'\\' ? backslashes + 1 : 0;
    text += c;
  }
  return text.append(backslashes, L'\\') + L'"';
}

std::wstring command_line(std::span<const std::string> command) {
  std::wstring line = quoted_word(path_of(command.front()).make_preferred().native());
  for (const std::string& word : command.subspan(1)) line += L' ' + quoted_word(widened(word));
  return line;
}

Handle inheritable_copy(HANDLE handle) {
  const HANDLE self = ::GetCurrentProcess();
  HANDLE copy = nullptr;
  if (handle == nullptr || handle == INVALID_HANDLE_VALUE) return {};
  ::DuplicateHandle(self, handle, self, &copy, 0, TRUE, DUPLICATE_SAME_ACCESS);
  return Handle{copy};
}

/// Gives the error, or 0.
DWORD start_suspended(std::wstring line, DWORD flags, const std::array<HANDLE, 3>& streams,
                      PROCESS_INFORMATION& started) {
  const std::array copies{inheritable_copy(streams[0]), inheritable_copy(streams[1]),
                          inheritable_copy(streams[2])};
  std::vector<HANDLE> inherited;
  for (const Handle& copy : copies) {
    if (copy.is_open()) inherited.push_back(copy.get());
  }
  SIZE_T size = 0;
  ::InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
  std::vector<std::byte> room(size);
  STARTUPINFOEXW settings{{.cb = sizeof settings,
                           .dwFlags = STARTF_USESTDHANDLES,
                           .hStdInput = copies[0].get(),
                           .hStdOutput = copies[1].get(),
                           .hStdError = copies[2].get()},
                          reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(room.data())};
  if (::InitializeProcThreadAttributeList(settings.lpAttributeList, 1, 0, &size) == 0) {
    return ::GetLastError();
  }
  const bool has_started =
      (inherited.empty() ||
       ::UpdateProcThreadAttribute(settings.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                   static_cast<void*>(inherited.data()),
                                   inherited.size() * sizeof(HANDLE), nullptr, nullptr) != 0) &&
      ::CreateProcessW(nullptr, line.data(), nullptr, nullptr, inherited.empty() ? FALSE : TRUE,
                       flags | CREATE_SUSPENDED | EXTENDED_STARTUPINFO_PRESENT, nullptr, nullptr,
                       &settings.StartupInfo, &started) != 0;
  const DWORD error = has_started ? 0 : ::GetLastError();
  ::DeleteProcThreadAttributeList(settings.lpAttributeList);
  return error;
}

}  // namespace

Job::Job(std::span<const std::string> command, Kind kind, const std::array<HANDLE, 3>& streams) {
  const std::string action = "cannot start " + command.front();
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags =
      JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
      (kind == Kind::helper ? JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
                            : JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK);
  job_ = Handle{::CreateJobObjectW(nullptr, nullptr)};
  if (!job_.is_open() || ::SetInformationJobObject(job_.get(), JobObjectExtendedLimitInformation,
                                                   &limits, sizeof limits) == 0) {
    throw_error(::GetLastError(), action);
  }

  PROCESS_INFORMATION started{};
  const DWORD flags = kind == Kind::helper ? DETACHED_PROCESS : 0;
  if (const DWORD error = start_suspended(command_line(command), flags, streams, started)) {
    throw_error(error, action);
  }
  process_ = Handle{started.hProcess};
  const Handle thread{started.hThread};
  if (::AssignProcessToJobObject(job_.get(), process()) == 0) {
    const DWORD error = ::GetLastError();
    ::TerminateProcess(process(), 1);
    throw_error(error, action);
  }
  ::ResumeThread(thread.get());
}

DWORD Job::await_status() const {
  DWORD status = 0;
  ::WaitForSingleObject(process(), INFINITE);
  ::GetExitCodeProcess(process(), &status);
  return status;
}

void Job::kill() const { ::TerminateJobObject(job_.get(), 1); }

// Anonymous pipes can only block.
Pipe::Pipe(Direction direction) : event_{::CreateEventW(nullptr, TRUE, TRUE, nullptr)} {
  const std::string action = "cannot connect to another process";
  if (!event_.is_open()) throw_error(::GetLastError(), action);
  std::random_device random;
  const std::wstring name =
      widened(formatted(R"(\\.\pipe\koine-{:08x}{:08x})", random(), random()));
  const bool we_write = direction == Direction::to_child;
  constexpr DWORD capacity = 1U << 16;
  ours_ = Handle{::CreateNamedPipeW(name.c_str(),
                                    (we_write ? PIPE_ACCESS_OUTBOUND : PIPE_ACCESS_INBOUND) |
                                        FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
                                    PIPE_REJECT_REMOTE_CLIENTS, 1, capacity, capacity, 0, nullptr)};
  if (!ours_.is_open()) throw_error(::GetLastError(), action);
  theirs_ = Handle{::CreateFileW(name.c_str(),
                                 we_write ? GENERIC_READ : GENERIC_WRITE | FILE_READ_ATTRIBUTES, 0,
                                 nullptr, OPEN_EXISTING, 0, nullptr)};
  if (!theirs_.is_open()) throw_error(::GetLastError(), action);
}

void Pipe::send(std::string_view& rest) {
  rest.remove_prefix(finish_transfer());
  if (rest.empty()) close();
  if (!is_open()) return;
  const auto size = static_cast<DWORD>(std::min<std::size_t>(rest.size(), 1U << 20));
  note_start(::WriteFile(ours_.get(), rest.data(), size, nullptr, &transfer_));
}

void Pipe::receive(std::string& text) {
  text.append(block_.data(), finish_transfer());
  if (!is_open()) return;
  const auto size = static_cast<DWORD>(block_.size());
  note_start(::ReadFile(ours_.get(), block_.data(), size, nullptr, &transfer_));
}

void Pipe::close() {
  if (std::exchange(is_transferring_, false)) {
    DWORD count = 0;
    ::CancelIoEx(ours_.get(), &transfer_);
    ::GetOverlappedResult(ours_.get(), &transfer_, &count, TRUE);
  }
  ours_ = Handle{};
}

DWORD Pipe::finish_transfer() {
  DWORD count = 0;
  if (std::exchange(is_transferring_, false) &&
      ::GetOverlappedResult(ours_.get(), &transfer_, &count, TRUE) == 0) {
    close();
  }
  transfer_ = {.hEvent = event()};
  return count;
}

void Pipe::note_start(BOOL result) {
  is_transferring_ = result != 0 || ::GetLastError() == ERROR_IO_PENDING;
  if (!is_transferring_) close();
}

Child::Child(std::span<const std::string> command, Job::Kind kind)
    : job_{command, kind, {input_.their_end(), output_.their_end(), errors_.their_end()}} {
  for (Pipe* pipe : {&input_, &output_, &errors_}) pipe->close_their_end();
}

ProcessResult Child::run(std::string_view input, std::chrono::milliseconds patience) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds slice{50};
  ProcessResult result;
  // The child's ends of the pipes may outlive it, in what it has started. So they are read only
  // until it has ended and they are empty: of several handles that are ready, the first is told.
  for (Clock::duration waited{};;) {
    std::vector<HANDLE> awaited;
    for (const Pipe* pipe : {&input_, &output_, &errors_}) {
      if (pipe->is_open()) awaited.push_back(pipe->event());
    }
    awaited.push_back(job_.process());
    const auto before = Clock::now();
    const DWORD index = ::WaitForMultipleObjects(static_cast<DWORD>(awaited.size()), awaited.data(),
                                                 FALSE, static_cast<DWORD>(slice.count()));
    waited += std::min<Clock::duration>(Clock::now() - before, 4 * slice);
    const HANDLE ready = index < awaited.size() ? awaited[index] : nullptr;
    if (ready == input_.event()) input_.send(input);
    if (ready == output_.event()) output_.receive(result.output);
    if (ready == errors_.event()) errors_.receive(result.errors);
    if (ready == job_.process()) break;
    if (waited >= patience) {
      result.timed_out = true;
      job_.kill();
      break;
    }
  }
  input_.close();
  result.exit_status = static_cast<int>(job_.await_status());
  return result;
}

}  // namespace koine::os
