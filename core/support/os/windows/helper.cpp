// With no `fork`, every worker is a new process of the program. One is always started ahead of its
// request, so that it has loaded the vendor's compiler by then.

#include "support/os/helper.hpp"

#include <mutex>
#include <vector>

#include "support/os/files.hpp"
#include "support/os/paths.hpp"
#include "support/os/windows/child.hpp"
#include "support/os/windows/helper_order.hpp"

namespace koine::os {
namespace {

/// What a new process would take from this one, and a running one cannot be told.
std::wstring circumstances_of(const std::string& program) {
  std::wstring text = widened(file_identity(program));
  const std::unique_ptr<wchar_t, decltype(&::FreeEnvironmentStringsW)> block{
      ::GetEnvironmentStringsW(), ::FreeEnvironmentStringsW};
  for (std::wstring_view entry = block.get(); !entry.empty(); entry = &entry.back() + 2) {
    // Those that begin so are the working folders of drives.
    if (!entry.starts_with(L'=')) text.append(1, L'\0').append(entry);
  }
  return text;
}

}  // namespace

struct Helper::State {
  std::unique_ptr<Child> start_worker() const {
    return std::make_unique<Child>(command, Job::Kind::helper);
  }

  std::vector<std::string> command;
  std::wstring circumstances = circumstances_of(command.front());

  std::mutex mutex;
  std::unique_ptr<Child> waiting = start_worker();
  ProcessResult last_words;
};

Helper::Helper(std::span<const std::string> command)
    : state_{new State{{command.begin(), command.end()}}} {}

Helper::~Helper() = default;

bool Helper::await_detachment(std::chrono::milliseconds /*patience*/) { return true; }

bool Helper::is_outdated() const {
  return state_->circumstances != circumstances_of(state_->command.front());
}

std::optional<ProcessResult> Helper::ask(std::string_view request,
                                         std::chrono::milliseconds patience) {
  std::unique_ptr<Child> worker = state_->start_worker();
  {
    const std::lock_guard lock{state_->mutex};
    state_->waiting.swap(worker);
  }
  std::error_code unknown;
  std::string order = text_of(std::filesystem::current_path(unknown)) + end_of_folder;
  ProcessResult result = worker->run(order.append(request), patience);
  if (result.output.starts_with(order_is_taken)) {
    result.output.erase(0, 1);
    return result;
  }
  if (result.timed_out) return result;
  const std::lock_guard lock{state_->mutex};
  state_->last_words = std::move(result);
  return std::nullopt;
}

ProcessResult Helper::last_words() {
  const std::lock_guard lock{state_->mutex};
  return state_->last_words;
}

}  // namespace koine::os
