#include "runtime/queue/capture.hpp"

#include "runtime/memory/host_block.hpp"

namespace koine::detail {
namespace {

thread_local Capture* innermost_capture = nullptr;

}  // namespace

Capture* Captures::find() const {
  Capture* capture = innermost_capture;
  while (capture != nullptr && &capture->queue_ != this) capture = capture->outer_;
  return capture;
}

Capture::Pause::Pause() : hidden_{std::exchange(innermost_capture, nullptr)} {}

Capture::Pause::~Pause() { innermost_capture = hidden_; }

Capture::Capture(Captures& queue) : queue_{queue}, outer_{std::exchange(innermost_capture, this)} {
  ++queue_.count_;
}

Capture::~Capture() {
  --queue_.count_;
  innermost_capture = outer_;
}

void Capture::add(Command command) {
  if (auto* copy = std::get_if<Copy>(&command)) {
    for (const CopyEnd* end : {&copy->plan.source, &copy->plan.target}) {
      if (!end->allocation) copy->host_block = HostBlock::around(end->host);
    }
  } else if (auto* launch = std::get_if<StoredLaunch>(&command)) {
    launch->keep_shared_memory();
  }
  steps_.push_back(std::make_shared<const Command>(std::move(command)));
}

}  // namespace koine::detail
