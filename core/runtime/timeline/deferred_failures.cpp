#include "runtime/timeline/deferred_failures.hpp"

#include <algorithm>
#include <cstdio>
#include <koine/error.hpp>
#include <string>
#include <utility>

namespace koine::detail {
namespace {

std::string message_of(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const std::exception& error) {
    return error.what();
  } catch (...) {
    return {};
  }
}

}  // namespace

void DeferredFailures::add(const std::exception_ptr& failure) {
  if (birthplace_.is_inherited()) return;
  const std::lock_guard lock{mutex_};
  constexpr std::size_t most = 16;
  if (failures_.size() < most &&
      std::ranges::count(failures_, message_of(failure), message_of) == 0) {
    failures_.push_back(failure);
  }
}

std::exception_ptr DeferredFailures::first() {
  const std::lock_guard lock{mutex_};
  return failures_.empty() ? nullptr : failures_[0];
}

std::vector<std::exception_ptr> DeferredFailures::take() {
  const std::lock_guard lock{mutex_};
  return std::exchange(failures_, {});
}

void DeferredFailures::forget(const std::exception_ptr& failure) {
  const std::lock_guard lock{mutex_};
  if (!failures_.empty() && failures_[0] == failure) failures_.clear();
}

void print_failure(const std::exception_ptr& failure) noexcept {
  constexpr const char* preface = "koine: work that nothing waited for has failed: ";
  try {
    std::rethrow_exception(failure);
  } catch (const Error& error) {
    // A check's lines begin with their position, for editors.
    const bool is_check = error.code() == Error::Code::failed_check;
    std::fprintf(stderr, "%s%s\n", is_check ? "" : preface, error.what());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s%s\n", preface, error.what());
  } catch (...) {
    std::fprintf(stderr, "%sa function that Koine called threw an exception\n", preface);
  }
}

}  // namespace koine::detail
