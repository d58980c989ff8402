#pragma once

// OpenCL's handles, the objects behind them, and its errors.

#include <CL/cl_icd.h>

#include <atomic>
#include <cstddef>
#include <deque>
#include <functional>
#include <koine/error.hpp>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "support/formatted.hpp"
#include "support/os/fork.hpp"

namespace koine::icd {

/// Ends an entry point with this status.
struct Refusal {
  cl_int status;
  /// For `explain`. Empty: the status says it all. Unset: it has been explained already.
  std::optional<std::string> reason = "";
};

inline void require(bool holds, cl_int otherwise) {
  if (!holds) throw Refusal{otherwise};
}

template <class... Arguments>
void require(bool holds, cl_int otherwise, fmt::format_string<const Arguments&...> reason,
             const Arguments&... arguments) {
  if (!holds) throw Refusal{otherwise, formatted(reason, arguments...)};
}

/// Prints why a call fails, if `KOINE_EXPLAIN` asks for that.
void explain(cl_int status, std::string_view reason) noexcept;

/// The status for the exception that is being handled.
cl_int status_of_exception() noexcept;
/// The same, once it has been explained.
cl_int explained_status() noexcept;

const cl_icd_dispatch& dispatch_table();

/// The loader finds the table at the start of every object.
struct Header {
  const cl_icd_dispatch* dispatch = &dispatch_table();
  /// The error for a bad handle of this object's kind, which so names the kind. 0 once it is gone.
  std::atomic<cl_int> kind;
  os::Birthplace birthplace;
};

/// Refuses an object that a parent process made, and says why the first time.
[[noreturn]] void refuse_inherited(cl_int status);

class Platform;
class Device;
class Context;
class CommandQueue;
class Memory;
class Sampler;
class Program;
class Kernel;
class Event;

template <class Class, cl_int error>
struct Handle : Header {
  using Object = Class;
  static constexpr cl_int invalid = error;

  // NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): `Class` is no direct heir.
  Handle() { kind = invalid; }
  Handle(const Handle&) = delete;
  ~Handle() { kind = 0; }
};

}  // namespace koine::icd

struct _cl_platform_id : koine::icd::Handle<koine::icd::Platform, CL_INVALID_PLATFORM> {};
struct _cl_device_id : koine::icd::Handle<koine::icd::Device, CL_INVALID_DEVICE> {};
struct _cl_context : koine::icd::Handle<koine::icd::Context, CL_INVALID_CONTEXT> {};
struct _cl_command_queue : koine::icd::Handle<koine::icd::CommandQueue, CL_INVALID_COMMAND_QUEUE> {
};
struct _cl_mem : koine::icd::Handle<koine::icd::Memory, CL_INVALID_MEM_OBJECT> {};
struct _cl_sampler : koine::icd::Handle<koine::icd::Sampler, CL_INVALID_SAMPLER> {};
struct _cl_program : koine::icd::Handle<koine::icd::Program, CL_INVALID_PROGRAM> {};
struct _cl_kernel : koine::icd::Handle<koine::icd::Kernel, CL_INVALID_KERNEL> {};
struct _cl_event : koine::icd::Handle<koine::icd::Event, CL_INVALID_EVENT> {};

namespace koine::icd {

/// The object behind a handle. Refuses a null one, another platform's, one of another kind and one
/// that is gone.
template <class Tag>
typename Tag::Object& existing(Tag* handle, cl_int otherwise = Tag::invalid) {
  require(
      handle != nullptr && handle->dispatch == &dispatch_table() && handle->kind == Tag::invalid,
      otherwise);
  return static_cast<typename Tag::Object&>(*handle);
}

/// As `existing`, but a child of `fork` may only ask about its parent's platform and devices.
template <class Tag>
typename Tag::Object& checked(Tag* handle, cl_int otherwise = Tag::invalid) {
  auto& object = existing(handle, otherwise);
  if (Tag::invalid != CL_INVALID_PLATFORM && Tag::invalid != CL_INVALID_DEVICE &&
      handle->birthplace.is_inherited()) {
    refuse_inherited(otherwise);
  }
  return object;
}

/// An object with a reference count. That counts the program's references alone; other objects and
/// commands keep it alive through `std::shared_ptr`.
template <class Class, class Tag>
class Counted : public Tag, public std::enable_shared_from_this<Class> {
 public:
  template <class... Arguments>
  static std::shared_ptr<Class> make(Arguments&&... arguments) {
    // NOLINTNEXTLINE(modernize-make-shared): that would pass over the class's own `new`.
    return std::shared_ptr<Class>{new Class(std::forward<Arguments>(arguments)...)};
  }

  /// Adds a reference of the program's.
  Tag* retain() {
    const std::lock_guard lock{count_mutex_};
    if (count_++ == 0) self_ = this->shared_from_this();
    return this;
  }

  void release() {
    std::shared_ptr<Class> last;
    const std::lock_guard lock{count_mutex_};
    require(count_ > 0, Tag::invalid);
    if (--count_ == 0) last.swap(self_);
  }

  cl_uint reference_count() const { return count_; }

  /// Memory is reused only for the same class, and not soon. So a stale handle still leads the
  /// loader here, and gets its error.
  static void* operator new(std::size_t size) {
    constexpr std::size_t quarantine = 256;
    auto& places = graveyard();
    const std::lock_guard lock{os::table_mutex()};
    if (places.size() <= quarantine) return ::operator new(size);
    void* place = places.front();
    places.pop_front();
    return place;
  }
  static void operator delete(void* place) {
    auto& places = graveyard();
    const std::lock_guard lock{os::table_mutex()};
    places.push_back(place);
  }

 private:
  friend Class;
  Counted() = default;

  static auto& graveyard() {
    static auto& instance = *new std::deque<void*>;
    return instance;
  }

  std::mutex count_mutex_;
  std::atomic<cl_uint> count_ = 0;
  std::shared_ptr<Class> self_;
};

/// A child of `fork` leaves its parent's objects as they are: to destroy one is to wait for its
/// work.
template <class Tag>
void retain_object(Tag* handle) {
  if (auto& object = existing(handle); !handle->birthplace.is_inherited()) object.retain();
}

template <class Tag>
void release_object(Tag* handle) {
  if (auto& object = existing(handle); !handle->birthplace.is_inherited()) object.release();
}

/// What a program wants called when an object is gone. The last one added is called first.
class Farewells {
 public:
  Farewells() = default;
  Farewells(const Farewells&) = delete;
  ~Farewells() {
    for (; !calls_.empty(); calls_.pop_back()) calls_.back()();
  }

  template <class Tag>
  void add(void (*function)(Tag*, void*), Tag* handle, void* user_data) {
    require(function != nullptr, CL_INVALID_VALUE);
    const std::lock_guard lock{mutex_};
    calls_.emplace_back([=] { function(handle, user_data); });
  }

  bool empty() const { return calls_.empty(); }

 private:
  std::mutex mutex_;
  std::vector<std::function<void()>> calls_;
};

}  // namespace koine::icd
