#pragma once

#include <optional>
#include <string_view>

namespace koine::emulator {

/// CUDA and HIP give these the same numbers.
enum class Status : int {
  success = 0,
  invalid_value = 1,
  out_of_memory = 2,
  not_initialized = 3,
  invalid_device = 101,
  invalid_image = 200,
  invalid_context = 201,
  invalid_handle = 400,
  not_found = 500,
  not_ready = 600,
  illegal_address = 700,
  launch_failed = 719,
  capture_unsupported = 900,
  unknown = 999,
};

/// The driver's calls throw a `Status`, which the exported function returns.
inline void require(bool condition, Status otherwise) {
  if (!condition) throw otherwise;
}

/// Counts a call of `function`, and gives the failure that `KOINE_EMULATOR_FAIL` asks of it.
/// The variable is `FUNCTION:N` or `FUNCTION:N:CODE`: the Nth call since it took that value fails.
/// `*` stands for every function.
std::optional<Status> injected_failure(std::string_view function);

/// What the driver is to say of itself: the value of that variable if it is set, else `usual`.
int pretended(const char* variable, int usual);

/// Such a call does its work even when it is made to fail, since no caller could try again.
bool is_release(std::string_view function);

}  // namespace koine::emulator

/// Each stand-in for a driver exports this: how many of its objects exist.
extern "C" [[gnu::visibility("default")]] std::size_t koine_driver_objects();
