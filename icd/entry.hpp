#pragma once

// Entry points are written as functions that throw. `entry<function>` is the C function: it turns
// exceptions into statuses, and gathers the parameters that many have in common.

#include <CL/cl_ext.h>

#include <algorithm>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "object.hpp"

namespace koine::icd {

/// The last three parameters of a `clGet...Info` function.
struct Reply {
  std::size_t capacity;
  void* target;
  std::size_t* size;

  /// The type is always spelled out, since its size is part of the answer.
  template <class T>
  void value(const std::type_identity_t<T>& answer) const {
    list(std::span{&answer, 1});
  }
  template <class Items>
  void list(const Items& items) const {
    bytes(std::as_bytes(std::span{items}));
  }
  void text(const std::string& answer) const { list(std::span{answer.c_str(), answer.size() + 1}); }
  void nothing() const { bytes({}); }
  void bytes(std::span<const std::byte> answer) const;
};

/// The first and the last three parameters of a `clEnqueue...` function, checked.
struct Order {
  Order(cl_command_queue handle, cl_uint wait_count, const cl_event* wait_list, cl_event* result);

  CommandQueue& queue;
  std::span<const cl_event> waits;
  cl_event* event;
  bool is_blocking = false;
};

/// A list of names and values that ends with 0. A name may stand once.
template <class Word>
class Properties {
 public:
  Properties() = default;
  Properties(const Word* list, std::initializer_list<Word> known, cl_int invalid) {
    for (; list != nullptr && *list != 0; list += 2) {
      require(std::ranges::count(known, *list) > 0 && find(*list) == nullptr, invalid);
      words_.insert(words_.end(), list, list + 2);
    }
    if (list != nullptr) words_.push_back(0);
  }

  const Word* find(Word name) const {
    for (std::size_t i = 0; i + 1 < words_.size(); i += 2) {
      if (words_[i] == name) return &words_[i + 1];
    }
    return nullptr;
  }
  Word value_or(Word name, Word otherwise) const {
    return find(name) != nullptr ? *find(name) : otherwise;
  }

  /// As they were given; empty for a null list.
  const std::vector<Word>& words() const { return words_; }

 private:
  std::vector<Word> words_;
};

/// Gives as many of `items` as fit, and their number, as `clGetDeviceIDs` does.
template <class T>
void hand_over(const std::vector<T>& items, cl_uint capacity, T* target, cl_uint* count) {
  if (target != nullptr) {
    std::copy_n(items.begin(), std::min<std::size_t>(capacity, items.size()), target);
  }
  if (count != nullptr) *count = static_cast<cl_uint>(items.size());
}

template <class Action>
cl_int status_of(const Action& action) noexcept {
  try {
    action();
    return CL_SUCCESS;
  } catch (...) {
    return status_of_exception();
  }
}

/// For the whole of an entry point.
template <class Action>
cl_int outcome_of(const Action& action) noexcept {
  try {
    action();
    return CL_SUCCESS;
  } catch (...) {
    return explained_status();
  }
}

template <class Action>
auto* result_of(const Action& action, cl_int* status) noexcept {
  decltype(action()) result = nullptr;
  const cl_int outcome = outcome_of([&] { result = action(); });
  if (status != nullptr) *status = outcome;
  return result;
}

template <auto function, class = decltype(function)>
struct Entry;

template <auto function, class... Parameters>
struct Entry<function, void (*)(Parameters...)> {
  static cl_int call(Parameters... arguments) {
    return outcome_of([&] { function(arguments...); });
  }
};

template <auto function, class Result, class... Parameters>
struct Entry<function, Result* (*)(Parameters...)> {
  static Result* call(Parameters... arguments, cl_int* status) {
    return result_of([&] { return function(arguments...); }, status);
  }
};

template <auto function, class... Parameters>
struct Entry<function, void (*)(Reply, Parameters...)> {
  static cl_int call(Parameters... arguments, std::size_t capacity, void* target,
                     std::size_t* size) {
    return outcome_of([&] { function({capacity, target, size}, arguments...); });
  }
};

template <auto function, class... Parameters>
struct Entry<function, void (*)(Order, Parameters...)> {
  static cl_int call(cl_command_queue queue, Parameters... arguments, cl_uint wait_count,
                     const cl_event* waits, cl_event* event) {
    return outcome_of([&] { function({queue, wait_count, waits, event}, arguments...); });
  }
};

template <auto function, class... Parameters>
struct Entry<function, void* (*)(Order, Parameters...)> {
  static void* call(cl_command_queue queue, Parameters... arguments, cl_uint wait_count,
                    const cl_event* waits, cl_event* event, cl_int* status) {
    return result_of([&] { return function({queue, wait_count, waits, event}, arguments...); },
                     status);
  }
};

template <auto function>
constexpr auto* entry = &Entry<function>::call;

// Each is in the file of its name.
void add_platform_entries(cl_icd_dispatch& table);
void add_device_entries(cl_icd_dispatch& table);
void add_context_entries(cl_icd_dispatch& table);
void add_queue_entries(cl_icd_dispatch& table);
void add_event_entries(cl_icd_dispatch& table);
void add_memory_entries(cl_icd_dispatch& table);
void add_image_entries(cl_icd_dispatch& table);
void add_transfer_entries(cl_icd_dispatch& table);
void add_svm_entries(cl_icd_dispatch& table);
void add_sampler_entries(cl_icd_dispatch& table);
void add_program_entries(cl_icd_dispatch& table);
void add_build_entries(cl_icd_dispatch& table);
void add_kernel_entries(cl_icd_dispatch& table);
void add_launch_entries(cl_icd_dispatch& table);
/// The table has no place for it.
extern const clGetKernelSuggestedLocalWorkSizeKHR_fn local_size_entry;

}  // namespace koine::icd
