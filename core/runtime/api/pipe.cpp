#include <algorithm>
#include <koine/queue.hpp>

#include "module/pipe.hpp"
#include "runtime/base/internals.hpp"
#include "runtime/memory/copy_plan.hpp"
#include "runtime/memory/device_state.hpp"
#include "runtime/queue/pipe_turn.hpp"
#include "runtime/queue/queue_state.hpp"

namespace koine {
namespace detail {
namespace {

using module::PipeHeader;

/// The host's turn with a pipe.
class OpenPipe {
 public:
  OpenPipe(const Queue& queue, Resource& resource)
      : queue_{queue}, pipe_{checked(queue, resource)}, turn_{state_of(queue), {&pipe_}} {
    queue.read(header_buffer(), {&header, 1});
  }

  std::uint64_t held() const { return header.ever_written - header.ever_read; }

  /// Gives `copy` the one or two parts of the ring that `bytes` take from `counter` on, then moves
  /// the counter past them.
  template <class Bytes, class Copy>
  void advance(std::uint64_t& counter, Bytes bytes, const Copy& copy) {
    const Buffer<std::byte> ring = pipe_.bytes().slice(sizeof(PipeHeader));
    const std::uint64_t start = counter % header.capacity * pipe_.packet_size();
    const std::uint64_t first = std::min<std::uint64_t>(bytes.size(), ring.size() - start);
    copy(ring.slice(start, first), bytes.first(first));
    copy(ring.slice(0, bytes.size() - first), bytes.subspan(first));
    counter += bytes.size() / pipe_.packet_size();
    queue_.write(header_buffer(), {&header, 1});
  }

  PipeHeader header{};

 private:
  static PipeState& checked(const Queue& queue, Resource& resource) {
    check_not_inherited(state_of(queue).device().birthplace());
    state_of(queue).check_not_capturing("read or write a pipe from the host");
    check_owner("use a pipe", resource.slice(), state_of(queue).device());
    return static_cast<PipeState&>(resource);
  }

  Buffer<PipeHeader> header_buffer() const {
    return pipe_.bytes().slice(0, sizeof(PipeHeader)).as<PipeHeader>();
  }

  const Queue& queue_;
  PipeState& pipe_;
  PipeTurn turn_;
};

}  // namespace

std::shared_ptr<Resource> make_pipe(const Queue& queue, std::uint64_t capacity,
                                    std::uint64_t packet_size) {
  if (std::min(capacity, packet_size) == 0 || std::max(capacity, packet_size) > INT32_MAX) {
    fail(Code::out_of_range,
         "a pipe cannot have {} packets of {} bytes: each must be from 1 to 2^31 - 1", capacity,
         packet_size);
  }
  auto pipe = std::make_shared<OrderedPipe>(
      Slice::allocate(queue.device(), sizeof(PipeHeader) + capacity * packet_size, 1), packet_size);
  PipeHeader header{capacity};
  pipe->slice().allocation->device().copy_now({{.host = reinterpret_cast<std::byte*>(&header)},
                                               {.memory = pipe->slice().allocation->memory()},
                                               sizeof header});
  return pipe;
}

Device device_of(const Resource& pipe) { return pipe.slice().device(); }

}  // namespace detail

std::uint64_t Queue::write_packets(detail::Resource& target,
                                   std::span<const std::byte> source) const {
  const std::uint64_t packet_size = static_cast<detail::PipeState&>(target).packet_size();
  if (source.size() % packet_size != 0) {
    detail::fail(Error::Code::invalid_argument, "{} bytes are no whole number of {}-byte packets",
                 source.size(), packet_size);
  }
  detail::OpenPipe pipe{*this, target};
  const std::uint64_t count =
      std::min(source.size() / packet_size, pipe.header.capacity - pipe.held());
  pipe.advance(pipe.header.ever_written, source.first(count * packet_size),
               [this](const Buffer<std::byte>& part, auto bytes) { write(part, bytes); });
  return count;
}

void Queue::read_packets(detail::Resource& source, std::uint64_t most,
                         const std::function<std::span<std::byte>(std::uint64_t)>& room_for) const {
  detail::OpenPipe pipe{*this, source};
  const std::uint64_t packet_size = static_cast<detail::PipeState&>(source).packet_size();
  pipe.advance(pipe.header.ever_read, room_for(std::min(most, pipe.held()) * packet_size),
               [this](const Buffer<std::byte>& part, auto bytes) { read(part, bytes); });
}

}  // namespace koine
