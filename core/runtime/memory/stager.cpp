#include "runtime/memory/stager.hpp"

#include <algorithm>
#include <cstring>
#include <future>

#include "runtime/base/internals.hpp"
#include "support/os/thread.hpp"

namespace koine::detail {
namespace {

constexpr unsigned most_staging_lanes = 8;
/// Less than this does not repay starting the threads.
constexpr std::uint64_t least_staged_size = 16 << 20;

/// Each piece costs two calls of the driver, so large blocks are faster. Small ones keep all of
/// them together at 8 MiB, unless the program has so much to copy that 32 MiB is little beside it.
std::uint64_t staging_block_for(std::uint64_t size) {
  return size >= 256 << 20 ? 4 << 20 : 1 << 20;
}

unsigned staging_lane_count() {
  static const unsigned count = std::min(os::usable_processors(), most_staging_lanes);
  return count;
}

}  // namespace

bool Stager::pays_for(const backend::Transfer& transfer) {
  const std::byte* host = transfer.source.memory ? transfer.target.host : transfer.source.host;
  if (host == nullptr || transfer.rows > 1 || transfer.width < least_staged_size ||
      device_.info.uses_host_memory || staging_lane_count() < 3) {
    return false;
  }
  const std::lock_guard lock{pinned_mutex_};
  const auto after = pinned_.upper_bound(host);
  return after == pinned_.begin() || host >= std::prev(after)->second;
}

void Stager::prepare_lanes(std::uint64_t block_size) {
  if (!lanes_.empty() && block_size <= lanes_[0].block.size()) return;
  lanes_.clear();
  std::vector<Lane> lanes(staging_lane_count());
  blocks_ = device_.allocate(backend::Memory::Kind::pinned, lanes.size() * block_size);
  std::byte* block = blocks_->host;
  for (Lane& lane : lanes) {
    lane = {device_.make_stream(), {block, block_size}};
    block += block_size;
  }
  lanes_ = std::move(lanes);
}

void Stager::copy_piece(const Lane& lane, const backend::Transfer& whole, std::uint64_t start,
                        std::uint64_t size) {
  const bool is_upload = whole.source.memory == nullptr;
  backend::Transfer::Side device = is_upload ? whole.target : whole.source;
  const backend::Transfer::Side& host = is_upload ? whole.source : whole.target;
  const backend::Transfer::Side block{.host = lane.block.data()};
  device.offset += start;
  if (is_upload) std::memcpy(lane.block.data(), host.host + host.offset + start, size);
  lane.stream->copy({is_upload ? block : device, is_upload ? device : block, size});
  lane.stream->wait();
  if (!is_upload) std::memcpy(host.host + host.offset + start, lane.block.data(), size);
}

void Stager::copy(const backend::Transfer& transfer) {
  const std::lock_guard lock{lanes_mutex_};
  const std::uint64_t block_size = staging_block_for(transfer.width);
  prepare_lanes(block_size);
  std::atomic<std::uint64_t> next = 0;
  const auto work = [&](const Lane& lane) {
    for (std::uint64_t start = next.fetch_add(block_size); start < transfer.width;
         start = next.fetch_add(block_size)) {
      copy_piece(lane, transfer, start, std::min(block_size, transfer.width - start));
    }
  };
  std::vector<std::future<void>> helpers;
  for (const Lane& lane : std::span{lanes_}.subspan(1)) {
    // Without a thread to be had, a lane finds its work done by the time it is waited for.
    helpers.push_back(
        std::async(std::launch::async | std::launch::deferred, work, std::cref(lane)));
  }
  work(lanes_[0]);
  for (auto& helper : helpers) helper.get();
}

void Stager::release() {
  const std::lock_guard lock{lanes_mutex_};
  lanes_.clear();
  blocks_.reset();
}

void Stager::note_pinned(std::span<const std::byte> bytes) {
  const std::lock_guard lock{pinned_mutex_};
  pinned_[bytes.data()] = bytes.data() + bytes.size();
}

void Stager::forget_pinned(const std::byte* start) {
  const std::lock_guard lock{pinned_mutex_};
  pinned_.erase(start);
}

}  // namespace koine::detail
