#include "runtime/memory/device_state.hpp"

#include <algorithm>

#include "runtime/backend/features.hpp"
#include "runtime/base/internals.hpp"
#include "runtime/base/trace.hpp"

namespace koine::detail {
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
      stager_{*driver_},
      aside_{*driver_},
      retirement_{*driver_} {
  auto& [width, height, depth] = driver_->info.max_group_shape;
  driver_->traits.max_group_depth = depth;
  if (info().type != DeviceInfo::Type::cpu) depth = std::max(depth, height);
  driver_->info.features = features_of(*driver_);
}

std::string DeviceState::description() const {
  return formatted("{} {} ({})", info().backend, info().index, info().name);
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
  ignoring_failure([&] { retirement_.add(std::move(object)); });
}

void DeviceState::collect() {
  checked(retirement_).release_finished();
  pool_.release_excess();
  shared_heap_.reclaim();
}

void DeviceState::note_interop() {
  if (!has_interop_.exchange(true)) Timeline::hurry_all_on(driver());
}

void DeviceState::note_known(const Error& failure) {
  if (is_drivers(failure)) has_known_fault_ = true;
}

void DeviceState::print_unawaited(const std::exception_ptr& failure) noexcept {
  bool is_repeated = false;
  ignoring_failure([&] {
    try {
      std::rethrow_exception(failure);
    } catch (const Error& error) {
      is_repeated = is_drivers(error) && has_known_fault_.exchange(true);
    }
  });
  if (!is_repeated) print_failure(failure);
}

}  // namespace koine::detail
