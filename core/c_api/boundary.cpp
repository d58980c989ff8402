#include "c_api/boundary.hpp"

#include <array>

namespace koine::c_api {
namespace {

static_assert(KOINE_INTERNAL_ERROR == static_cast<int>(Error::Code::internal) + 1);
static_assert(KOINE_DOUBLE == static_cast<int>(Scalar::f64) + 1);

thread_local std::string kept_message;
thread_local const char* message = "";

koine_status noted(koine_status status, const char* text) noexcept {
  try {
    message = kept_message.assign(text).c_str();
  } catch (const std::bad_alloc&) {
    message = "the host has no memory left for the message";
  }
  return status;
}

}  // namespace

koine_status note_failure() noexcept {
  try {
    throw;
  } catch (const ReturnedFailure& failure) {
    return failure.status;
  } catch (const Error& error) {
    return noted(static_cast<koine_status>(error.code()) + 1, error.what());
  } catch (const std::bad_alloc&) {
    return noted(KOINE_OUT_OF_MEMORY, "the host is out of memory");
  } catch (const std::exception& error) {
    return noted(KOINE_INTERNAL_ERROR, error.what());
  } catch (...) {
    return noted(KOINE_INTERNAL_ERROR, "an exception of an unknown type was thrown");
  }
}

void refuse(const std::string& why) { throw Error{Error::Code::invalid_argument, why}; }

std::span<const std::byte> bytes_at(const void* start, std::uint64_t size, const char* name) {
  if (size == 0) return {};
  return {&required(static_cast<const std::byte*>(start), name), size};
}

std::span<std::byte> bytes_at(void* start, std::uint64_t size, const char* name) {
  if (size == 0) return {};
  return {&required(static_cast<std::byte*>(start), name), size};
}

std::size_t checked_size(std::size_t struct_size, std::size_t least, const char* name) {
  // Anything larger is a member that was never set.
  constexpr std::size_t most = 4096;
  if (struct_size < least || struct_size > most || struct_size % alignof(std::size_t) != 0) {
    refuse(formatted("the struct_size of '{}' is {}; set it to the struct's size, such as {}", name,
                     struct_size, least));
  }
  return struct_size;
}

ElementType element_type_of(koine_type type, std::uint64_t width) {
  if (type == KOINE_BYTES) return {};
  if (type == KOINE_STRUCT) return ElementType::record(width);
  if (type < KOINE_BOOL || type > KOINE_DOUBLE) refuse(formatted("{} is no koine_type", type));
  return {static_cast<Scalar>(type - KOINE_BOOL), std::max<std::uint64_t>(width, 1)};
}

std::uint64_t size_of(const ElementType& type, std::uint64_t count) {
  if (count > UINT64_MAX / type.size()) {
    throw Error{Error::Code::out_of_range,
                formatted("{} elements of {} have more than 2^64 bytes", count, type.name())};
  }
  return count * type.size();
}

}  // namespace koine::c_api

const char* koine_last_message() { return koine::c_api::message; }

const char* koine_status_name(koine_status status) {
  static constexpr std::array names{
      "KOINE_SUCCESS",        "KOINE_INVALID_ARGUMENT", "KOINE_OUT_OF_RANGE",
      "KOINE_LIMIT_EXCEEDED", "KOINE_OUT_OF_MEMORY",    "KOINE_NO_DEVICE",
      "KOINE_UNSUPPORTED",    "KOINE_INVALID_SOURCE",   "KOINE_INVALID_OPTIONS",
      "KOINE_INVALID_BINARY", "KOINE_NO_COMPILER",      "KOINE_FILE_ERROR",
      "KOINE_KERNEL_FAULT",   "KOINE_FAILED_CHECK",     "KOINE_DRIVER_ERROR",
      "KOINE_INTERNAL_ERROR"};
  static_assert(names.size() == KOINE_INTERNAL_ERROR + 1);
  const auto index = static_cast<std::size_t>(status);
  return index < names.size() ? names[index] : "an unknown status";
}

const char* koine_version() {
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): it is a whole literal.
  return koine::version().data();
}
