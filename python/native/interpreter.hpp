#pragma once

// What the rest needs of the interpreter. Everything in this folder is called with the GIL held,
// unless it says otherwise, and the GIL guards all of its state.

#include <nanobind/nanobind.h>

#include <koine/koine.hpp>
#include <string>
#include <string_view>

namespace koine::python {

namespace nb = nanobind;

/// An attribute of a module, such as one of the package's own. It is kept for ever.
nb::handle imported(const char* module, const char* name);

std::string type_name_of(nb::handle object);
/// Bytes that are not UTF-8, as a source's or a kernel's output may be, become U+FFFD.
nb::str text_of(std::string_view bytes);

inline std::span<const std::byte> bytes_of(const nb::bytes& bytes) {
  return std::as_bytes(std::span{bytes.c_str(), bytes.size()});
}

/// What an object holds if it is of the bound class `T` or a subclass, and else null. It is several
/// times as fast as `nb::cast`.
template <class T>
T* instance_of(nb::handle object) {
  static auto* const type = reinterpret_cast<PyTypeObject*>(nb::type<T>().ptr());
  const bool is_one = PyObject_TypeCheck(object.ptr(), type) != 0 && nb::inst_ready(object);
  return is_one ? nb::inst_ptr<T>(object) : nullptr;
}

/// Makes `koine::Error` the package's exceptions.
void translate_errors();
/// For code that nanobind does not call: makes the exception that is being handled Python's.
void raise_current_failure() noexcept;

/// Calls `function` with the GIL released.
template <class Function>
decltype(auto) without_gil(const Function& function) {
  const nb::gil_scoped_release released;
  return function();
}

/// Runs the handlers of signals, which may throw, as Ctrl-C's does.
void check_signals();

/// Blocks until the event has ended, or a signal's handler throws.
void await_interruptibly(const Event& event);

/// The receiver for `Queue::print_to`. It needs no GIL, so no wait can deadlock on it: the text is
/// written to `sys.stdout` by the next wait, or else as soon as the main thread runs.
void receive_printed(std::string_view text);
void write_printed();

/// Once the interpreter has begun to exit, queues are left for the library to finish.
void note_exit();
bool is_exiting();

}  // namespace koine::python
