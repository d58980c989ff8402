#include "runtime/memory/device_state.hpp"

#include <algorithm>
#include <cstdio>

#include "runtime/backend/features.hpp"
#include "runtime/base/internals.hpp"
#include "runtime/base/shutdown.hpp"
#include "runtime/queue/event_state.hpp"
#include "runtime/queue/queue_state.hpp"

namespace koine {
namespace detail {
namespace {

bool is_drivers(const Error& error) {
  return error.code() == Code::kernel_fault || error.code() == Code::driver;
}

}  // namespace

DeviceState::DeviceState(const backend::Backend& backend, std::unique_ptr<backend::Device> driver)
    : backend_{backend},
      driver_{std::move(driver)},
      pool_{*driver_},
      shared_heap_{*driver_},
      stager_{*driver_} {
  auto& [width, height, depth] = driver_->info.max_group_shape;
  driver_->traits.max_group_depth = depth;
  if (info().type != DeviceInfo::Type::cpu) depth = std::max(depth, height);
  driver_->info.features = features_of(*driver_);
}

std::string DeviceState::description() const {
  return formatted("{} {} ({})", info().backend, info().index, info().name);
}

void DeviceState::run_aside(const std::function<void(backend::Stream&)>& work) {
  const std::lock_guard lock{checked(aside_mutex_)};
  if (!aside_) aside_ = driver_->make_stream();
  try {
    work(*aside_);
  } catch (...) {
    ignoring_failure([this] { aside_->wait(); });
    throw;
  }
  aside_->wait();
}

void DeviceState::copy_now(const backend::Transfer& transfer) {
  const trace::HostSpan span{"copy", transfer.source.memory != nullptr ? "read" : "write",
                             transfer.width * transfer.rows};
  if (stager().pays_for(transfer)) {
    stager_.copy(transfer);
  } else {
    run_aside([&](backend::Stream& stream) { stream.copy(transfer); });
  }
}

void DeviceState::retire(std::shared_ptr<const void> object) noexcept {
  if (birthplace_.is_inherited()) return abandon(std::move(object));
  ignoring_failure([&] {
    Retired retired{std::move(object), {}};
    for (const auto& queue : Timeline::live_queues()) {
      if (&queue->device() != this || queue->timeline().is_idle()) continue;
      // Asking the driver for an event is no longer safe, so this waits for the process to end.
      retired.after.push_back(is_shutting_down() ? EventState::make() : queue->record());
    }
    if (retired.after.empty()) return;
    std::unique_lock lock{retired_mutex_};
    retired_.push_back(std::move(retired));
    lock.unlock();
    release_retired();
  });
}

void DeviceState::release_retired() {
  std::vector<Retired> released;  // Destroyed after the lock is gone.
  const std::lock_guard lock{checked(retired_mutex_)};
  while (!retired_.empty() && std::ranges::all_of(retired_.front().after, &EventState::is_over)) {
    released.push_back(std::move(retired_.front()));
    retired_.pop_front();
  }
}

void DeviceState::collect() {
  release_retired();
  pool_.release_excess();
  shared_heap_.reclaim();
}

void DeviceState::note_known(const Error& failure) {
  if (is_drivers(failure)) has_known_fault_ = true;
}

void DeviceState::print_unawaited(const std::exception_ptr& failure) noexcept {
  constexpr const char* preface = "koine: work that nothing waited for has failed: ";
  try {
    std::rethrow_exception(failure);
  } catch (const Error& error) {
    if (is_drivers(error) && has_known_fault_.exchange(true)) return;
    // A check's lines begin with their position, for editors.
    std::fprintf(stderr, "%s%s\n", error.code() == Code::failed_check ? "" : preface, error.what());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s%s\n", preface, error.what());
  } catch (...) {
    std::fprintf(stderr, "%sa function that the queue called threw an exception\n", preface);
  }
}

}  // namespace detail

const DeviceInfo& Device::info() const { return state_->info(); }

void Device::trim() const {
  state_->pool().release_all();
  state_->stager().release();
  state_->collect();
}

}  // namespace koine
