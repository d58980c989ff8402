#include <koine/graph.hpp>

#include "runtime/base/internals.hpp"
#include "runtime/memory/device_state.hpp"
#include "runtime/program/program_state.hpp"
#include "runtime/queue/graph_state.hpp"
#include "runtime/queue/queue_state.hpp"

namespace koine {

using detail::GraphState;

Graph::Graph(const Device& device)
    : Graph{std::make_shared<GraphState>(detail::state_of(device))} {}

Graph::Step Graph::launch(const Kernel& kernel, const Range& range,
                          const std::vector<Argument>& arguments) const {
  const auto& shared = detail::Internals::handle(kernel).shared();
  check_device(*shared, state_->device());
  if (const char* need = shared->need_of_host()) {
    detail::fail(Error::Code::unsupported,
                 "'{}' cannot be added to a graph: it {}, which takes the host's help at each "
                 "launch. Queue::capture takes it, as an ordinary launch.",
                 kernel.name(), need);
  }
  std::vector<detail::ArgumentView> views(arguments.size());
  std::ranges::transform(arguments, views.begin(), &Argument::view);
  return static_cast<Step>(state_->add(detail::StoredLaunch::make(shared, range, views)));
}

void Graph::copy_bytes(const detail::Slice& source, const detail::Slice& target,
                       const std::optional<CopyBox>& box, std::size_t element_size) const {
  using detail::CopyEnd;
  for (const auto* slice : {&source, &target}) check_owner("copy", *slice, state_->device());
  route_copies(
      state_->device(),
      detail::CopyPlan::make("copy", CopyEnd::of(source), CopyEnd::of(target), box, element_size),
      nullptr, [this](detail::Copy copy) { state_->add(std::move(copy)); });
}

void Graph::fill(const Buffer<std::byte>& target, std::span<const std::byte> pattern) const {
  check_owner("fill", slice_of(target), state_->device());
  detail::FillPlan plan{slice_of(target), pattern};
  if (!target.empty()) state_->add(std::move(plan));
}

std::vector<Graph::Step> Graph::launches_of(const Kernel& kernel) const {
  const std::vector<std::size_t> numbers = state_->launches_of(detail::state_of(kernel));
  std::vector<Step> steps(numbers.size());
  std::ranges::transform(numbers, steps.begin(), [](std::size_t number) { return Step{number}; });
  return steps;
}

void Graph::set(Step step, std::string_view parameter, const Argument& value) const {
  state_->set(static_cast<std::size_t>(step), parameter, value.view());
}

Device Graph::device() const { return detail::Internals::wrap<Device>(state_->device()); }

void Queue::run(const Graph& graph) const { detail::state_of(graph).run(*state_); }

Graph Queue::capture(const std::function<void()>& function) const {
  // The function may drop this handle.
  const auto queue = state_.shared();
  detail::check_not_inherited(queue->device().birthplace());
  detail::Capture capture{queue->captures()};
  function();
  return detail::Internals::wrap<Graph>(
      std::make_shared<GraphState>(queue->device(), capture.take()));
}

}  // namespace koine
