#include "storage.hpp"

namespace koine::icd {

Storage::Storage(Context& context, std::size_t size, std::byte* own_memory, bool is_pinned)
    : context_{context}, size_{size}, copies_(context.devices().size()), host_side_{own_memory} {
  const Device& device = context.device(0);
  if (!is_pinned || device.info().uses_host_memory) return;
  const auto pinned = std::make_shared<PinnedBuffer<std::byte>>(device.koine, size);
  host_side_owner_ = pinned;
  host_side_ = pinned->data();
}

bool Storage::share_with_device() {
  const auto share = [this] {
    copies_[0] = Bytes::over(context_.device(0).koine, {host_side_, size_});
  };
  is_in_place_ = copies_.size() == 1 && status_of(share) == CL_SUCCESS;
  return is_in_place_;
}

void Storage::initialize(std::span<const std::byte> source, const CopyBox& box) {
  std::size_t index = 0;
  while (context_.device(index).max_buffer_size() < size_) ++index;
  const Queue& queue = context_.device(index).service_queue();
  try {
    copies_[index] = Bytes{queue, size_};
    if (box.width * box.height * box.depth != size_) queue.fill(copies_[index], std::byte{});
    queue.write(copies_[index], source, box);
  } catch (...) {
    throw Refusal{context_.report_exception(), std::nullopt};
  }
}

Bytes Storage::on(CommandQueue& queue, Use use) {
  const std::lock_guard lock{mutex_};
  Bytes& own = copies_[queue.device_index];
  if (own.empty()) {
    const Bytes fresh{queue.koine(), size_};
    const auto current = std::ranges::find_if_not(copies_, &Bytes::empty);
    if (use != Use::replace && current == copies_.end()) {
      queue.koine().fill(fresh, std::byte{});
      zeroing_.emplace(&queue, queue.koine().record());
      is_being_zeroed_ = true;
    } else if (use != Use::replace) {
      // Commands on other parts of the storage need not be ordered against this one by events, so
      // the move comes after all work on the one device, and before any more on the other.
      for (const auto& other : context_.queues()) {
        if (other->device().koine == current->device()) other->koine().wait();
      }
      queue.koine().copy(*current, fresh);
      queue.koine().wait();
    }
    own = fresh;
  }
  if (zeroing_) order_after_zeroing(queue);
  for (Bytes& other : copies_) {
    if (use != Use::read && &other != &own) other = {};
  }
  return own;
}

void Storage::order_after_zeroing(CommandQueue& queue) {
  const auto& [zeroer, done] = *zeroing_;
  if (done.is_complete()) {
    zeroing_.reset();
    is_being_zeroed_ = false;
  } else if (&queue != zeroer) {
    queue.koine().wait_for(done);
  }
}

std::byte* Storage::host_side() {
  const std::lock_guard lock{mutex_};
  if (host_side_ != nullptr) return host_side_;
  // Only the pages that are mapped take memory.
  static constexpr std::align_val_t page{4096};
  host_side_ = static_cast<std::byte*>(::operator new(size_, page));
  host_side_owner_.reset(host_side_, [](std::byte* bytes) { ::operator delete(bytes, page); });
  return host_side_;
}

}  // namespace koine::icd
