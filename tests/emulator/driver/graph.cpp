#include "driver/graph.hpp"

#include <algorithm>

#include "driver/status.hpp"

namespace koine::emulator {

Executable::Executable(const std::shared_ptr<Graph>& graph)
    : device_{graph->device},
      graph_{graph},
      steps_{std::make_shared<std::vector<Work>>(graph->nodes.begin(), graph->nodes.end())} {
  for (const Work& node : graph->nodes) places_.emplace(&node, places_.size());
}

Work Executable::run() const {
  return {[steps = steps_] {
            for (const Work& step : *steps) step.run();
          },
          std::ranges::any_of(*steps_, &Work::has_kernel)};
}

void Executable::update(const Work* node, Work kernel, std::size_t waste) {
  require(!graph_.expired() && places_.contains(node) && node->has_kernel, Status::invalid_value);
  if (steps_.use_count() > 1) steps_ = std::make_shared<std::vector<Work>>(*steps_);
  steps_->at(places_.at(node)) = std::move(kernel);
  waste_.resize(waste_.size() + waste);
}

}  // namespace koine::emulator
