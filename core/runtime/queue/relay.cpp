#include "runtime/queue/relay.hpp"

#include <cstring>
#include <deque>
#include <map>

#include "runtime/base/internals.hpp"
#include "runtime/memory/device_state.hpp"
#include "runtime/program/program_state.hpp"

namespace koine::detail {
namespace {

constexpr std::uint64_t word_size = sizeof(std::uint64_t);
constexpr std::uint64_t relay_header_words = sizeof(module::EnqueueHeader) / word_size;
constexpr std::uint64_t relay_capacity = 1 << 22;
constexpr std::uint64_t relay_window_words = 1 << 15;
constexpr std::uint64_t start_of_times = relay_header_words + relay_capacity;
/// Short rounds append to one another's requests, which saves a command in each.
constexpr std::uint64_t words_before_rewind = 512;

Range range_of(const module::EnqueueRequest& request) {
  const std::size_t dimensions = std::clamp(request.work_dim, 1U, 3U);
  const Range range = Range{std::span{request.global_size}.first(dimensions)}.offset(
      std::span{request.offset}.first(dimensions));
  const Sizes local{request.local_size[0], request.local_size[1], request.local_size[2]};
  return local[0] == 0 ? range : range.local(std::span{local}.first(dimensions));
}

std::unique_ptr<Allocation> enqueue_buffer(DeviceState& device, std::uint64_t room_for_times) {
  return std::make_unique<Allocation>(device, (start_of_times + room_for_times) * word_size,
                                      nullptr);
}

bool stores_times(const KernelState& child) {
  return child.signature().name == module::profile_child_name;
}

}  // namespace

/// Regions that become one launch.
struct Relay::Batch {
  const KernelState* kernel = nullptr;
  Binding binding;
  Sizes group_size{};
  std::uint64_t groups = 0;
  std::vector<std::uint64_t> table{0};
};

/// Launches one round's children. It must last until the stream has been waited for.
class Relay::Dispatch {
 public:
  Dispatch(Relay& relay, backend::Stream& stream, std::span<const KernelState> kernels,
           const LaunchExtras& extras)
      : relay_{relay}, stream_{stream}, kernels_{kernels}, extras_{extras} {}

  ~Dispatch() {
    if (!tables_.empty() && tables_[0].size() <= relay_window_words)
      relay_.spare_table_.swap(tables_[0]);
  }

  void launch(const RequestTree::Round& round) {
    // Whatever waits for an event may read the times that were asked of it.
    for (const auto kind : {module::RequestKind::profile, module::RequestKind::launch}) {
      for (const RequestTree::Child& child : round.children) {
        if (child.request.kind != kind) continue;
        add(child, std::span{round.payloads}.subspan(child.payload_start, child.payload_size));
      }
      for (auto& [key, batch] : batches_) {
        if (batch.groups > 0) flush(batch);
      }
    }
  }

 private:
  /// How the last child was cut. Its siblings mostly differ only in offsets and captures.
  struct Cut {
    module::EnqueueRequest request{.subject = -1};
    std::span<const std::uint64_t> local_sizes;
    Shape shape;
    std::uint64_t most_groups = 0;
    std::vector<std::pair<Region, Batch*>> regions;
    std::optional<CheckedLaunch> checked;
  };

  void cut(const module::EnqueueRequest& request, std::span<const std::uint64_t> local_sizes) {
    const auto index = static_cast<std::size_t>(request.subject);
    const KernelState& kernel = kernels_[index];
    cut_.request = request;
    cut_.local_sizes = local_sizes;
    cut_.shape = shape_for(range_of(request), kernel.description(), kernel.limits());
    cut_.regions.clear();
    if (cut_.shape.items() == 0) return;
    LaunchLimits limits = kernel.limits();
    limits.max_total_groups = cut_.most_groups = std::min(
        {limits.max_total_groups, limits.max_groups[0], limits.max_items[0] / cut_.shape.local[0]});
    Regions regions{cut_.shape, kernel.entries().back().variant.padded, limits};
    for (Region region; regions.next(region);) {
      cut_.regions.emplace_back(region, &batch_for(index, region, local_sizes));
    }
    cut_.checked.emplace(kernel, cut_.regions.front().second->binding, cut_.shape);
  }

  void add(const RequestTree::Child& child, std::span<const std::uint64_t> payload) {
    const module::EnqueueRequest& request = child.request;
    const auto index = static_cast<std::size_t>(request.subject);
    if (index >= kernels_.size() || payload.size() != kernels_[index].description().payload_words) {
      throw Error{Code::kernel_fault, "a kernel has overwritten a request in the device's queue"};
    }
    const auto local_sizes = payload.first(kernels_[index].signature().parameters.size());
    const auto sizes_of = [](const module::EnqueueRequest& r) {
      return std::tie(r.subject, r.work_dim, r.global_size, r.local_size);
    };
    if (sizes_of(request) != sizes_of(cut_.request) ||
        !std::ranges::equal(local_sizes, cut_.local_sizes)) {
      cut(request, local_sizes);
    }
    cut_.shape.offset = request.offset;
    extras_.ticket = child.ticket;
    for (const auto& [region, batch] : cut_.regions) {
      const auto& [x, y, z] = region.groups;
      if (batch->groups + x * y * z > cut_.most_groups) flush(*batch);
      std::vector<std::uint64_t>& table = batch->table;
      ++table[0];
      for (const std::uint64_t word : {batch->groups, x, y}) table.push_back(word);
      batch->groups += x * y * z;
      for (const module::Slot& slot : kernels_[index].entries().back().variant.row) {
        table.push_back(cut_.checked->operand_for(slot, region, extras_).word);
      }
      table.insert(table.end(), payload.begin(), payload.end());
    }
  }

  Batch& batch_for(std::size_t index, const Region& region,
                   std::span<const std::uint64_t> local_sizes) {
    const KernelState& kernel = kernels_[index];
    key_.assign({index, region.group_size[0], region.group_size[1], region.group_size[2]});
    key_.insert(key_.end(), local_sizes.begin(), local_sizes.end());
    const auto [found, is_new] = batches_.try_emplace(key_);
    Batch& batch = found->second;
    if (is_new) {
      std::vector<ArgumentView> arguments;
      for (const std::uint64_t size : local_sizes) {
        arguments.push_back({.kind = ArgumentView::Kind::local, .size = size});
      }
      batch.binding.bind(kernel, arguments);
      batch.table = std::exchange(relay_.spare_table_, {});
      batch.table.assign(1, 0);
      batch.kernel = &kernel;
      batch.group_size = region.group_size;
    }
    return batch;
  }

  const backend::Memory* upload(std::span<std::uint64_t> words, std::uint64_t groups) {
    auto table = std::as_writable_bytes(words);
    // A round's first table goes through pinned memory, where a few groups can even read it in
    // place.
    const backend::Memory& pinned = *relay_.pinned_table_;
    if (tables_.size() == 1 && words.size() <= relay_window_words) {
      table = {static_cast<std::byte*>(std::memcpy(pinned.host, table.data(), table.size())),
               table.size()};
      if (pinned.address != 0 && groups <= 4) return &pinned;
    }
    if (table.size() > relay_.table_size_) {
      stream_.wait();
      relay_.table_ = std::make_unique<Allocation>(relay_.device_, 2 * table.size(), nullptr);
      relay_.table_size_ = 2 * table.size();
    }
    stream_.copy({{.host = table.data()}, {.memory = relay_.table_->memory()}, table.size()});
    return relay_.table_->memory();
  }

  void flush(Batch& batch) {
    extras_.child_table =
        upload(tables_.emplace_back(std::exchange(batch.table, {0})), batch.groups);
    const Shape shape{3, batch.group_size, batch.group_size};
    const Region row{{}, {std::exchange(batch.groups, 0), 1, 1}, shape.local, shape.local};
    CheckedLaunch{*batch.kernel, batch.binding, shape}.issue_region(
        stream_, batch.kernel->entries().back(), row, operands_, extras_);
  }

  Relay& relay_;
  backend::Stream& stream_;
  std::span<const KernelState> kernels_;
  LaunchExtras extras_;
  Cut cut_;
  std::vector<std::uint64_t> key_;
  std::map<std::vector<std::uint64_t>, Batch> batches_;
  std::deque<std::vector<std::uint64_t>> tables_;
  std::vector<backend::Operand> operands_;
};

Relay::Relay(DeviceState& device)
    : device_{device},
      requests_{enqueue_buffer(device, room_for_times_)},
      window_{
          device.pool().allocate(backend::Memory::Kind::pinned, relay_window_words * word_size)},
      pinned_table_{
          device.pool().allocate(backend::Memory::Kind::pinned, relay_window_words * word_size)} {}

/// Waits for the stream. The result is good until the next call.
std::span<const std::uint64_t> Relay::collect_requests(backend::Stream& stream) {
  const auto read = [&](std::uint64_t first, std::uint64_t count, std::byte* target) {
    stream.copy({{.memory = requests_->memory(), .offset = first * word_size},
                 {.host = target},
                 count * word_size});
    stream.wait();
  };
  const std::uint64_t start = relay_header_words + words_read_;
  const std::uint64_t guess = std::min(start + words_expected_ + 256, relay_window_words);
  read(0, guess, window_->host);
  const auto* words = reinterpret_cast<const std::uint64_t*>(window_->host);
  const std::uint64_t used = std::clamp(words[0], words_read_, relay_capacity);
  const std::uint64_t count = used - words_read_;
  words_read_ = used;
  words_expected_ = std::max(count, words_expected_ * 3 / 4);

  std::span requests{words + start, count};
  if (start + count > guess) {
    overflow_.resize(count);
    read(start, count, reinterpret_cast<std::byte*>(overflow_.data()));
    requests = overflow_;
  }
  return requests;
}

/// The stream is idle, and must be waited for before the next call.
void Relay::publish_times(backend::Stream& stream,
                          std::span<const RequestTree::CompletedEvent> completed) {
  std::uint64_t first = times_.size();
  std::uint64_t end = 0;
  for (const auto& [number, times] : completed) {
    const std::uint64_t place = 2 * std::uint64_t{number} - 1;
    first = std::min(first, place);
    end = std::max(end, place + 2);
    if (end > times_.size()) times_.resize(end, module::unknown_time);
    std::ranges::copy(times, &times_[place]);
  }
  times_[0] = times_.size() / 2;
  if (times_.size() > room_for_times_) {
    auto larger = enqueue_buffer(device_, 2 * times_.size());
    stream.copy({{.memory = requests_->memory()},
                 {.memory = larger->memory()},
                 sizeof(module::EnqueueHeader)});
    stream.wait();
    requests_ = std::move(larger);
    room_for_times_ = 2 * times_.size();
    first = 1;
  }
  const auto write = [&](std::uint64_t from, std::uint64_t to) {
    stream.copy({{.host = reinterpret_cast<std::byte*>(&times_[from])},
                 {.memory = requests_->memory(), .offset = (start_of_times + from) * word_size},
                 (to - from) * word_size});
  };
  write(0, 1);
  if (first < end) write(first, end);
}

void Relay::run(backend::Stream& stream, const StoredLaunch& launch, LaunchExtras extras) {
  const std::span<const KernelState> kernels = launch.kernel->program().children();
  module::EnqueueHeader header{0, relay_capacity, 0, device_.info().max_group_size, 1};
  for (const KernelState& kernel : kernels) {
    header.largest_group = std::min(header.largest_group, kernel.info().max_group_size);
    header.preferred_multiple = kernel.info().preferred_group_multiple;
  }
  extras.enqueue_buffer = requests_->memory();
  const bool needs_times = std::ranges::any_of(kernels, stores_times);
  tree_.restart();
  times_ = {0};
  std::optional<Dispatch> dispatch;
  try {
    if (needs_times) publish_times(stream, {});
    std::memcpy(window_->host, &header, sizeof header);
    stream.copy({{.host = window_->host}, {.memory = requests_->memory()}, sizeof header});
    words_read_ = 0;
    std::vector<backend::Operand> operands;
    launch.checked().issue(stream, operands, extras);
    while (true) {
      const RequestTree::Round& round = tree_.next_round(collect_requests(stream));
      if (round.children.empty()) break;
      if (needs_times && !round.completed.empty()) {
        publish_times(stream, round.completed);
        extras.enqueue_buffer = requests_->memory();
      }
      if (words_read_ > words_before_rewind) {
        stream.fill(*requests_->memory(), 0, word_size, std::array{std::byte{0}});
        words_read_ = 0;
      }
      dispatch.emplace(*this, stream, kernels, extras).launch(round);
    }
  } catch (const Error& error) {
    ignoring_failure([&] { stream.wait(); });
    fail(error.code(), "in '{}' or what it enqueued: {}", launch.kernel->signature().name,
         error.what());
  }
}

}  // namespace koine::detail
