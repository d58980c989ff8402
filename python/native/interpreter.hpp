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

/// Makes `koine::Error` the package's exceptions.
void translate_errors();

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
