#include "interpreter.hpp"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <mutex>
#include <thread>

#include "support/os/fork.hpp"

namespace koine::python {
namespace {

std::atomic<bool> has_exit_begun = false;

/// Under `os::table_mutex`. It is never destroyed, since kernels may print as the process ends.
std::string& printed_text() {
  static auto& text = *new std::string;
  return text;
}

int write_printed_when_idle(void* /*unused*/) {
  try {
    write_printed();
  } catch (nb::python_error& error) {
    error.discard_as_unraisable("koine, writing what a kernel printed");
  }
  return 0;
}

}  // namespace

nb::handle imported(const char* module, const char* name) {
  return nb::object{nb::module_::import_(module).attr(name)}.release();
}

std::string type_name_of(nb::handle object) { return nb::inst_name(object).c_str(); }

nb::str text_of(std::string_view bytes) {
  return nb::steal<nb::str>(
      PyUnicode_DecodeUTF8(bytes.data(), static_cast<Py_ssize_t>(bytes.size()), "replace"));
}

void translate_errors() {
  nb::register_exception_translator([](const std::exception_ptr& failure, void* /*unused*/) {
    static const nb::handle make = imported("koine._errors", "error_from");
    try {
      std::rethrow_exception(failure);
    } catch (const Error& error) {
      const bool is_of_type = error.reason() == Error::Reason::argument_type ||
                              error.reason() == Error::Reason::argument_count;
      const nb::object exception =
          make(static_cast<int>(error.code()), is_of_type, text_of(error.what()));
      PyErr_SetObject(exception.type().ptr(), exception.ptr());
    }
  });
}

void raise_current_failure() noexcept {
  const nb::object rethrow =
      nb::cpp_function([failure = std::current_exception()] { std::rethrow_exception(failure); });
  PyObject_CallNoArgs(rethrow.ptr());
}

void check_signals() {
  if (PyErr_CheckSignals() != 0) throw nb::python_error{};
}

void await_interruptibly(const Event& event) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::microseconds spin{300};
  constexpr Clock::duration longest_sleep = std::chrono::milliseconds{1};
  constexpr std::chrono::milliseconds between_checks{50};
  const auto start = Clock::now();
  const auto poll = [&] {
    for (const auto end = Clock::now() + between_checks; !event.has_ended();) {
      const auto now = Clock::now();
      if (now > end) return false;
      // A sleep lengthens a wait by a small part of what it has taken so far.
      now - start < spin ? std::this_thread::yield()
                         : std::this_thread::sleep_for(std::min((now - start) / 32, longest_sleep));
    }
    return true;
  };
  while (!without_gil(poll)) {
    write_printed();
    check_signals();
  }
  write_printed();
}

void receive_printed(std::string_view text) {
  const std::lock_guard lock{os::table_mutex()};
  if (has_exit_begun) return void(std::fwrite(text.data(), 1, text.size(), stdout));
  if (printed_text().empty()) Py_AddPendingCall(write_printed_when_idle, nullptr);
  printed_text() += text;
}

void write_printed() {
  std::unique_lock lock{os::table_mutex()};
  const std::string text = std::exchange(printed_text(), {});
  lock.unlock();
  if (!text.empty()) nb::print(text_of(text), nb::str{""});
}

void note_exit() {
  std::unique_lock lock{os::table_mutex()};
  has_exit_begun = true;
  lock.unlock();
  write_printed();
}

bool is_exiting() { return has_exit_begun; }

}  // namespace koine::python
