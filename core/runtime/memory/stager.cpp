#include "runtime/memory/stager.hpp"

#include <algorithm>
#include <cstring>
#include <future>
#include <optional>

#include "runtime/internals.hpp"
#include "support/environment.hpp"
#include "support/os/thread.hpp"

namespace koine::detail {
namespace {

std::uint64_t tunable(const char* n, std::uint64_t v) {
  auto e = environment(n);
  return e ? std::stoull(*e) : v;
}
// Small blocks stay in the processor's cache, and all of them together take 8 MiB at most.
const std::uint64_t staging_block_size = tunable("T_BLOCK", 512) << 10;
const std::uint64_t most_staging_lanes = tunable("T_LANES", 8);
/// Less work than this does not repay starting a thread.
const std::uint64_t least_bytes_per_lane = tunable("T_LEAST", 2048) << 10;

const std::uint64_t slots = tunable("T_SLOTS", 2), nstreams = tunable("T_STREAMS", 1);
std::uint64_t staging_lane_count() {
  static const auto count = std::min<std::uint64_t>(os::usable_processors(), most_staging_lanes);
  return count;
}

}  // namespace

/// One copy, whose pieces the lanes take in turn.
class Stager::Job {
 public:
  explicit Job(const backend::Transfer& transfer) : whole_{transfer} {}

  void work(Lane& lane) {
    try {
      whole_.source.memory != nullptr ? download(lane) : upload(lane);
    } catch (...) {
      next_ = whole_.width;
      ignoring_failure([&] { lane.stream->wait(); });
      throw;
    }
  }

 private:
  std::optional<backend::Transfer> take_piece() {
    const std::uint64_t start = next_.fetch_add(staging_block_size);
    if (start >= whole_.width) return std::nullopt;
    backend::Transfer piece = whole_;
    piece.source.offset += start;
    piece.target.offset += start;
    piece.width = std::min(staging_block_size, whole_.width - start);
    return piece;
  }

  void send(Lane& lane, Slot& slot, const backend::Transfer& transfer) {
    const std::lock_guard lock{mutex_};
    lane.stream->copy(transfer);
    slot.copied = lane.stream->mark();
  }

  static void await(Slot& slot) {
    if (const auto copied = std::exchange(slot.copied, nullptr)) copied->wait();
  }

  void upload(Lane& lane) {
    for (std::size_t turn = 0; const auto piece = take_piece(); turn ^= slots - 1) {
      Slot& slot = lane.slots[turn];
      await(slot);
      std::memcpy(slot.block, piece->source.host + piece->source.offset, piece->width);
      send(lane, slot, {{.host = slot.block}, piece->target, piece->width});
    }
    std::ranges::for_each(lane.slots, await);
  }

  void download(Lane& lane) {
    const auto request = [&](Slot& slot) {
      const auto piece = take_piece();
      if (piece) send(lane, slot, {piece->source, {.host = slot.block}, piece->width});
      return piece;
    };
    std::array pieces{request(lane.slots[0]), slots > 1 ? request(lane.slots[1]) : std::nullopt};
    for (std::size_t turn = 0; auto& piece = pieces[turn]; turn ^= slots - 1) {
      Slot& slot = lane.slots[turn];
      await(slot);
      std::memcpy(piece->target.host + piece->target.offset, slot.block, piece->width);
      piece = request(slot);
    }
  }

  std::mutex mutex_;
  const backend::Transfer& whole_;
  std::atomic<std::uint64_t> next_ = 0;
};

bool Stager::pays_for(const backend::Transfer& transfer) {
  const std::byte* host = transfer.source.memory ? transfer.target.host : transfer.source.host;
  if (host == nullptr || transfer.rows > 1 || transfer.width < 2 * least_bytes_per_lane ||
      device_.info.uses_host_memory || staging_lane_count() < 2) {
    return false;
  }
  const std::lock_guard lock{pinned_mutex_};
  const auto after = pinned_.upper_bound(host);
  return after == pinned_.begin() || host >= std::prev(after)->second;
}

void Stager::prepare_lanes() {
  if (!lanes_.empty()) return;
  std::vector<Lane> lanes(staging_lane_count());
  blocks_ = device_.allocate(backend::Memory::Kind::pinned, lanes.size() * 2 * staging_block_size);
  std::byte* block = blocks_->host;
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    if (i < nstreams) streams_.push_back(device_.make_stream());
    lanes[i].stream = streams_[i % nstreams].get();
    for (Slot& slot : lanes[i].slots) {
      slot.block = block;
      block += staging_block_size;
    }
  }
  lanes_ = std::move(lanes);
}

void Stager::copy(const backend::Transfer& transfer) {
  const std::lock_guard lock{lanes_mutex_};
  prepare_lanes();
  Job job{transfer};
  std::vector<std::future<void>> helpers;
  for (std::size_t i = 1; i < std::min(lanes_.size(), transfer.width / least_bytes_per_lane); ++i) {
    // Without a thread to be had, a lane finds its work done by the time it is waited for.
    helpers.push_back(
        std::async(std::launch::async | std::launch::deferred, [&, i] { job.work(lanes_[i]); }));
  }
  job.work(lanes_[0]);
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
