#include <koine/graph.hpp>
#include <variant>

#include "runtime/base/internals.hpp"
#include "runtime/memory/copy_plan.hpp"
#include "runtime/memory/device_state.hpp"
#include "runtime/program/program_state.hpp"
#include "runtime/queue/launching.hpp"

namespace koine {
namespace detail {

using GraphStep = std::variant<StoredLaunch, CopyPlan, FillPlan>;

namespace {

void issue_transfer(backend::Stream& stream, const GraphStep& step) {
  if (const auto* copy = std::get_if<CopyPlan>(&step)) copy->issue(stream);
  if (const auto* fill = std::get_if<FillPlan>(&step)) fill->issue(stream);
}

std::vector<Allocation*> allocations_of(const GraphStep& step) {
  if (const auto* copy = std::get_if<CopyPlan>(&step)) {
    return {copy->source.allocation.get(), copy->target.allocation.get()};
  }
  if (const auto* fill = std::get_if<FillPlan>(&step)) return {fill->target().allocation.get()};
  std::vector<Allocation*> used;
  for (const auto& owned : std::get<StoredLaunch>(step).allocations) used.push_back(owned.get());
  return used;
}

}  // namespace

/// A graph as it was at one time. Runs share it, so a change after a run makes a new one.
struct GraphVersion {
  std::vector<std::shared_ptr<const GraphStep>> steps;
  /// Those of all steps, each once. Empty until the version is first run.
  std::vector<Allocation*> allocations;
  bool has_been_run = false;
  bool reports = false;  ///< A kernel prints or has checks, so the steps go one by one.
};

/// The driver's graph, which follows the versions that are run. It owns none of them: it runs under
/// a queue's lock, where dropping shared memory would wait for that lock.
class GraphReplay {
 public:
  explicit GraphReplay(DeviceState& device) : device_{device} {}

  void run(backend::Stream& stream, const std::shared_ptr<const GraphVersion>& version) {
    const std::lock_guard lock{mutex_};
    if (!is_same(version, current_)) follow(version);
    if (replay_) {
      replay_->run(stream);
    } else {
      for (const auto& step : version->steps) issue(stream, *step);
    }
  }

  bool is_worn() const { return is_worn_; }

 private:
  template <class T>
  static bool is_same(const std::shared_ptr<const T>& object, const std::weak_ptr<const T>& known) {
    return !object.owner_before(known) && !known.owner_before(object);
  }

  /// Gives how many launches it made for the driver's graph.
  std::size_t issue(backend::Stream& stream, const GraphStep& step) {
    issue_transfer(stream, step);
    const auto* launch = std::get_if<StoredLaunch>(&step);
    if (launch == nullptr || launch->shape.items() == 0) return 0;
    return launch->checked().run(stream, operands_);
  }

  void follow(const std::shared_ptr<const GraphVersion>& version) {
    current_.reset();
    const auto previous = std::exchange(current_steps_, {});
    const auto& steps = version->steps;
    if (replay_ && previous.size() == steps.size()) {
      for (std::size_t i = 0; i < steps.size(); ++i) {
        if (is_same(steps[i], previous[i])) continue;
        const auto& launch = std::get<StoredLaunch>(*steps[i]);
        if (launch.shape.items() == 0) continue;
        replay_->update(first_launches_[i], [&](backend::Launcher& updater) {
          launch.checked().issue(updater, operands_);
        });
      }
    } else {
      replay_ = device_.driver().capture([&](backend::Stream& recorder) {
        first_launches_.assign(1, 0);
        for (const auto& step : steps) {
          first_launches_.push_back(first_launches_.back() + issue(recorder, *step));
        }
      });
    }
    current_steps_.assign(steps.begin(), steps.end());
    current_ = version;
    is_worn_ = replay_ && replay_->is_worn();
  }

  DeviceState& device_;
  std::mutex mutex_;
  std::weak_ptr<const GraphVersion> current_;
  std::vector<std::weak_ptr<const GraphStep>> current_steps_;
  std::atomic<bool> is_worn_ = false;
  std::unique_ptr<backend::Replay> replay_;
  std::vector<std::size_t> first_launches_;  ///< Of each step, among the driver's launches.
  std::vector<backend::Operand> operands_;
};

class GraphState {
 public:
  explicit GraphState(DeviceState& device)
      : device_{device}, replay_{std::make_shared<GraphReplay>(device)} {}
  GraphState(const GraphState&) = delete;
  ~GraphState() { device_.retire(std::move(replay_)); }

  DeviceState& device() const { return device_; }

  std::size_t add(GraphStep step) {
    const std::lock_guard lock{own_mutex()};
    if (version_->has_been_run) renew_replay();
    auto& steps = editable().steps;
    steps.push_back(std::make_shared<const GraphStep>(std::move(step)));
    return steps.size() - 1;
  }

  void set(std::size_t index, std::string_view name, const ArgumentView& value) {
    const std::lock_guard lock{own_mutex()};
    const auto& steps = version_->steps;
    const auto* old =
        index < steps.size() ? std::get_if<StoredLaunch>(steps[index].get()) : nullptr;
    if (old == nullptr) fail(Code::invalid_argument, "step {} is no launch of this graph", index);
    const Signature& signature = old->kernel->signature();
    const auto found = std::ranges::find(signature.parameters, name, &Parameter::name);
    if (found == signature.parameters.end()) {
      fail(Code::invalid_argument, "'{}' has no parameter '{}'", signature.name, name);
    }
    Binding binding = old->binding;
    binding.rebind(*old->kernel, found - signature.parameters.begin(), value);
    StoredLaunch changed{old->kernel, std::move(binding), old->shape};
    changed.checked();
    editable().steps[index] = std::make_shared<const GraphStep>(std::move(changed));
  }

  void run(QueueState& queue) {
    if (&queue.device() != &device_) {
      fail(Code::invalid_argument, "cannot run a graph on {}: it is for another device, {}",
           queue.device().description(), device_.description());
    }
    std::unique_lock lock{own_mutex()};
    if (replay_->is_worn()) renew_replay();
    const std::shared_ptr<const GraphVersion> version = finished_version();
    const std::shared_ptr replay = replay_;
    lock.unlock();
    if (version->steps.empty()) return;
    if (version->reports) {
      for (const auto& step : version->steps) run_alone(queue, step);
      return;
    }
    QueueState::Turn turn{queue};
    for (Allocation* allocation : version->allocations) turn.use(*allocation);
    turn.submit([replay, version, track = queue.track()](backend::Stream& stream) {
      const trace::DeviceSpan span{track, stream, "graph", "graph"};
      replay->run(stream, version);
    });
  }

 private:
  static void run_alone(QueueState& queue, const std::shared_ptr<const GraphStep>& step) {
    const auto* launch = std::get_if<StoredLaunch>(step.get());
    if (launch != nullptr && launch->shape.items() == 0) return;
    QueueState::Turn turn{queue};
    for (Allocation* allocation : allocations_of(*step)) turn.use(*allocation);
    if (launch != nullptr) return hold_launch(queue, turn, *launch);
    turn.submit([step](backend::Stream& stream) { issue_transfer(stream, *step); });
  }

  std::mutex& own_mutex() {
    check_not_inherited(device_.birthplace());
    return mutex_;
  }

  /// The old one lasts until its runs are done.
  void renew_replay() {
    device_.retire(std::exchange(replay_, std::make_shared<GraphReplay>(device_)));
  }

  GraphVersion& editable() {
    if (version_->has_been_run)
      version_ = std::make_shared<GraphVersion>(GraphVersion{version_->steps});
    return *version_;
  }

  std::shared_ptr<const GraphVersion> finished_version() {
    if (std::exchange(version_->has_been_run, true)) return version_;
    std::vector<Allocation*>& used = version_->allocations;
    for (const auto& step : version_->steps) {
      if (const auto* launch = std::get_if<StoredLaunch>(step.get())) {
        version_->reports |= launch->kernel->reports();
      }
      std::ranges::copy(allocations_of(*step), std::back_inserter(used));
    }
    std::ranges::sort(used);
    used.erase(std::unique(used.begin(), used.end()), used.end());
    return version_;
  }

  DeviceState& device_;
  std::shared_ptr<GraphReplay> replay_;
  std::mutex mutex_;
  std::shared_ptr<GraphVersion> version_ = std::make_shared<GraphVersion>();
};

}  // namespace detail

Graph::Graph(const Device& device)
    : state_{std::make_shared<detail::GraphState>(detail::state_of(device))} {}

Graph::Step Graph::launch(const Kernel& kernel, const Range& range,
                          const std::vector<Argument>& arguments) const {
  const auto& shared = detail::Internals::handle(kernel).shared();
  check_device(*shared, state_->device());
  if (const char* need = shared->need_of_host()) {
    detail::fail(Error::Code::unsupported,
                 "'{}' cannot be in a graph: it {}, which takes the host's help at each launch",
                 kernel.name(), need);
  }
  std::vector<detail::ArgumentView> views(arguments.size());
  std::ranges::transform(arguments, views.begin(), &Argument::view);
  detail::Binding binding;
  binding.bind(*shared, views);
  detail::StoredLaunch stored{shared, std::move(binding),
                              shape_for(range, shared->description(), shared->limits())};
  stored.checked();
  return static_cast<Step>(state_->add(std::move(stored)));
}

void Graph::copy_bytes(const detail::Slice& source, const detail::Slice& target,
                       const std::optional<CopyBox>& box, std::size_t element_size) const {
  using detail::CopyEnd;
  for (const auto* slice : {&source, &target}) check_owner("copy", *slice, state_->device());
  const auto plan =
      detail::CopyPlan::make("copy", CopyEnd::of(source), CopyEnd::of(target), box, element_size);
  if (plan.size() == 0) return;
  if (!plan.may_overlap()) {
    state_->add(plan);
    return;
  }
  const auto between = detail::Slice::allocate(device(), plan.size(), 1);
  for (const detail::CopyPlan& step : plan.through(CopyEnd::of(between))) state_->add(step);
}

void Graph::fill(const Buffer<std::byte>& target, std::span<const std::byte> pattern) const {
  check_owner("fill", slice_of(target), state_->device());
  const detail::FillPlan plan{slice_of(target), pattern};
  if (!target.empty()) state_->add(plan);
}

void Graph::set(Step step, std::string_view parameter, const Argument& value) const {
  state_->set(static_cast<std::size_t>(step), parameter, value.view());
}

Device Graph::device() const { return detail::Internals::wrap<Device>(state_->device()); }

void Queue::run(const Graph& graph) const { detail::state_of(graph).run(*state_); }

}  // namespace koine
