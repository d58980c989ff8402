#include "runtime/queue/graph_replay.hpp"

#include <algorithm>

#include "runtime/memory/device_state.hpp"

namespace koine::detail {
namespace {

template <class T>
bool is_same_object(const std::shared_ptr<const T>& object, const std::weak_ptr<const T>& known) {
  return !object.owner_before(known) && !known.owner_before(object);
}

template <class T>
void remove_repeats(std::vector<T*>& objects) {
  std::ranges::sort(objects);
  objects.erase(std::unique(objects.begin(), objects.end()), objects.end());
}

}  // namespace

Stretch::Stretch(Steps neighbours) : steps{std::move(neighbours)} {
  for (const auto& step : steps) {
    for_each_allocation(*step, [this](Allocation& used) { allocations.push_back(&used); });
    std::ranges::copy(images_written_by(*step), std::back_inserter(written_images));
  }
  remove_repeats(allocations);
  remove_repeats(written_images);
}

void GraphReplay::run(backend::Stream& stream, const std::shared_ptr<const Stretch>& stretch) {
  const std::lock_guard lock{mutex_};
  if (!is_same_object(stretch, current_)) follow(stretch);
  if (replay_) {
    replay_->run(stream);
    for (ImageState* image : stretch->written_images) image->note_written();
  } else {
    for (const auto& step : stretch->steps) issue(*step, stream, operands_);
  }
}

void GraphReplay::follow(const std::shared_ptr<const Stretch>& stretch) {
  current_.reset();
  const auto previous = std::exchange(current_steps_, {});
  const Steps& steps = stretch->steps;
  if (replay_ && previous.size() == steps.size()) {
    for (std::size_t i = 0; i < steps.size(); ++i) {
      if (is_same_object(steps[i], previous[i]) || is_empty(*steps[i])) continue;
      replay_->update(first_launches_[i], [&](backend::Launcher& updater) {
        std::get<StoredLaunch>(*steps[i]).checked().issue(updater, operands_);
      });
    }
  } else {
    replay_ = device_.driver().capture([&](backend::Stream& recorder) {
      first_launches_.assign(1, 0);
      for (const auto& step : steps) {
        first_launches_.push_back(first_launches_.back() + issue(*step, recorder, operands_));
      }
    });
  }
  current_steps_.assign(steps.begin(), steps.end());
  current_ = stretch;
  is_worn_ = replay_ && replay_->is_worn();
}

}  // namespace koine::detail
