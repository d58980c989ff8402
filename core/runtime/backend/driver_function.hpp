#pragma once

// Tables of driver functions, and owners of drivers' handles.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <koine/error.hpp>
#include <mutex>
#include <utility>

#include "runtime/base/shutdown.hpp"
#include "support/formatted.hpp"
#include "support/os/fork.hpp"
#include "support/os/shared_library.hpp"

namespace koine::backend {

enum class Need : bool { optional, required };

/// One member of a table: it finds its symbol when the table is made.
template <class Signature>
class DriverFunction {
 public:
  DriverFunction(const os::SharedLibrary& library, const char* symbol, Need need = Need::required)
      : name_{symbol}, function_{library.find<Signature>(symbol)} {
    if (function_ == nullptr && need == Need::required) {
      throw Error{Error::Code::no_device,
                  formatted("{} lacks {}; install a newer driver", library.path(), symbol)};
    }
  }

  /// `source` is a library, or has one and perhaps a table that takes its place, as OpenCL's
  /// drivers do. `pick` gives this function's entry of such a table.
  template <class Source, class Pick>
  static DriverFunction from(const Source& source, const char* symbol, Need need, Pick pick) {
    if constexpr (requires { source.table; }) {
      DriverFunction entry{source.library, symbol, source.table == nullptr ? need : Need::optional};
      if (source.table != nullptr) entry.function_ = pick(*source.table);
      entry.turn_ = source.turn;
      return entry;
    } else {
      return {source, symbol, need};
    }
  }

  explicit operator bool() const { return function_ != nullptr; }
  const char* name() const { return name_; }

  template <class... Arguments>
  auto operator()(Arguments... arguments) const {
    if (turn_ == nullptr) [[likely]]
      return function_(arguments...);
    const std::lock_guard lock{*turn_};
    return function_(arguments...);
  }

 private:
  const char* name_;
  Signature* function_;
  std::mutex* turn_ = nullptr;
};

/// Throws the error for a failed call. `doing` completes "cannot ...".
[[noreturn]] void throw_driver_error(Error::Code code, std::string_view doing,
                                     std::string_view function, std::string_view status);

/// Checked calls, for an `Api` and its adapters.
template <class Api>
class CheckedCalls {
  friend Api;
  CheckedCalls() = default;

 public:
  template <class Signature, class... Arguments>
  void call(std::string_view doing, const DriverFunction<Signature>& function,
            Arguments... arguments) const {
    check(function(arguments...), doing, function.name());
  }

  template <class Status>
  void check(Status status, std::string_view doing, const char* function) const {
    if (status == Api::success) return;
    throw_driver_error(Api::code_for(status), doing, function,
                       static_cast<const Api&>(*this).name_of(status));
  }
};

/// Addresses are numbers to the runtime, but pointers to some drivers.
inline std::byte* pointer_to(std::uint64_t address) { return std::bit_cast<std::byte*>(address); }

/// Releases a driver's handle, unless the process is ending and the driver may be gone, or the
/// handle is a parent process's.
template <class Handle>
class Owned {
 public:
  Owned() = default;
  Owned(Handle handle, std::function<void(Handle)> release)
      : handle_{handle}, release_{std::move(release)} {}
  Owned(Owned&& other) noexcept { swap(other); }
  Owned& operator=(Owned other) noexcept {
    swap(other);
    return *this;
  }
  ~Owned() {
    if (release_ && !is_shutting_down() && !birthplace_.is_inherited()) release_(handle_);
  }

  const Handle& get() const { return handle_; }

 private:
  void swap(Owned& other) noexcept {
    std::swap(handle_, other.handle_);
    release_.swap(other.release_);
    std::swap(birthplace_, other.birthplace_);
  }

  Handle handle_{};
  std::function<void(Handle)> release_;
  os::Birthplace birthplace_;
};

}  // namespace koine::backend

// NOLINTBEGIN(bugprone-macro-parentheses): `member` is being declared.
#define KOINE_SYMBOL_TEXT(symbol) #symbol

/// In a table with a member `library`. The vendor's header gives the type, and its macros give the
/// symbol's versioned name.
#define KOINE_DRIVER_FUNCTION(member, symbol) KOINE_DRIVER_ENTRY(member, symbol, required)
#define KOINE_OPTIONAL_DRIVER_FUNCTION(member, symbol) KOINE_DRIVER_ENTRY(member, symbol, optional)

#define KOINE_DRIVER_ENTRY(member, symbol, need)                                               \
  ::koine::backend::DriverFunction<decltype(symbol)> member =                                  \
      decltype(member)::from(library, KOINE_SYMBOL_TEXT(symbol), ::koine::backend::Need::need, \
                             [](const auto& table) { return table.symbol; })
// NOLINTEND(bugprone-macro-parentheses)
