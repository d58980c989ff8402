#pragma once

// A whole back end for a driver with streams, modules and one address space, as CUDA's and HIP's
// are. `Api` is its table of functions, under the names used here, with:
//
//   Status, success, not_ready, code_for(Status), name_of(Status)
//   Context: made from (api, ordinal); Scope: makes a context current, and restores the caller's
//   the types StreamHandle, EventHandle, ModuleHandle, FunctionHandle, GraphHandle,
//     ExecutableHandle and NodeHandle
//   small adapters for the calls whose parameters differ.

#include <atomic>
#include <cstring>
#include <deque>
#include <mutex>
#include <optional>
#include <vector>

#include "runtime/backend/backend.hpp"
#include "runtime/backend/driver_function.hpp"

namespace koine::backend {

template <class Api>
class StreamDevice final : public Device {
 public:
  StreamDevice(const Api& api, int ordinal, std::uint32_t warp_size)
      : api_{api}, ordinal_{ordinal}, warp_size_{warp_size} {}

  std::unique_ptr<Memory> allocate(Memory::Kind kind, std::uint64_t size) override {
    // Without concurrent access, the host faults on any managed memory while any kernel runs.
    // Pinned memory has the same address on both sides too, and no such rule.
    if (kind == Memory::Kind::shared && info.sharing < Sharing::fine) kind = Memory::Kind::pinned;
    const auto scope = enter();
    const std::uint64_t address = api_.allocate(kind, size);
    auto memory = std::make_unique<StreamMemory>(
        own(address, [kind](const Api& api, std::uint64_t start) { api.free(kind, start); }));
    memory->address = address;
    if (kind == Memory::Kind::pinned || kind == Memory::Kind::shared) {
      memory->host = pointer_to(address);
    }
    return memory;
  }

  std::unique_ptr<Memory> view(std::span<std::byte> bytes) override {
    auto memory = std::make_unique<Memory>();
    memory->address = reinterpret_cast<std::uintptr_t>(bytes.data());
    return memory;
  }

  std::unique_ptr<Code> load(const module::CodeUnit& unit,
                             const std::string& /*driver_options*/) override {
    return std::make_unique<StreamCode>(*this, unit);
  }

  std::unique_ptr<Stream> make_stream() override { return std::make_unique<DriverStream>(*this); }

  std::unique_ptr<Stream> adopt_stream(Native stream) override {
    return std::make_unique<DriverStream>(*this, std::bit_cast<typename Api::StreamHandle>(stream));
  }

  /// The driver's events cannot be retained or copied, so a stream waits for it and is marked.
  std::unique_ptr<Marker> adopt_marker(Native event) override {
    const std::lock_guard lock{followers_mutex_};
    std::unique_ptr<DriverStream> stream;
    if (!followers_.empty() && followers_.front().idle_after->is_reached()) {
      stream = std::move(followers_.front().stream);
      followers_.pop_front();
    } else {
      stream = std::make_unique<DriverStream>(*this);
    }
    stream->wait_for(std::bit_cast<typename Api::EventHandle>(event));
    auto marker = stream->mark(Timing::off);
    auto idle_after = stream->mark(Timing::off);
    followers_.push_back({std::move(stream), std::move(idle_after)});
    return marker;
  }

  Native native_context() override {
    const auto scope = enter();
    if constexpr (requires { context_->handle; }) return std::bit_cast<Native>(context_->handle);
    return {};
  }

  int ordinal() const override { return ordinal_; }

  bool reaches(const Device& other, const Transfer& transfer) const override {
    return &other == this || (other.info.backend == info.backend &&
                              (transfer.rows == 1 || Api::copies_rows_between_devices));
  }

  std::unique_ptr<Replay> capture(const std::function<void(Stream&)>& issue) override {
    return api_.has_graphs() ? std::make_unique<StreamReplay>(*this, issue) : nullptr;
  }

  std::unique_ptr<Textures> make_textures(const ImageInfo& image) override {
    return textures_of(image);
  }

  std::unique_ptr<Textures> view_as_textures(const ImageInfo& image, std::uint64_t address,
                                             std::uint32_t row_pitch) override {
    return textures_of(image, address, row_pitch);
  }

  template <class... Place>
  std::unique_ptr<Textures> textures_of([[maybe_unused]] const ImageInfo& image,
                                        [[maybe_unused]] Place... place) {
    if constexpr (requires { typename Api::TextureCopy; }) {
      const auto scope = enter();
      if (auto copy = Api::TextureCopy::make(api_, image, place...)) {
        return std::make_unique<StreamTextures<typename Api::TextureCopy>>(*this, std::move(copy));
      }
    }
    return nullptr;
  }

 private:
  /// While any thread records a graph, the driver refuses other threads such calls as allocating or
  /// asking after an event, and spoils that graph, unless they are in its relaxed mode.
  class Scope {
   public:
    template <class... Manner>
    Scope(const Api& api, const typename Api::Context& context, Manner... manner)
        : context_{api, context, manner...}, api_{api} {
      exchange_mode();
    }
    Scope(const Scope&) = delete;
    ~Scope() { exchange_mode(); }

   private:
    void exchange_mode() {
      if (api_.exchange_capture_mode) (void)api_.exchange_capture_mode(&mode_);
    }

    typename Api::Scope context_;
    const Api& api_;
    std::remove_const_t<decltype(Api::relaxed_capture)> mode_ = Api::relaxed_capture;
  };

  Scope enter() {
    if (!is_open_.load(std::memory_order_acquire)) {
      const std::lock_guard lock{open_mutex_};
      if (!context_) context_.emplace(api_, ordinal_);
      is_open_ = true;
    }
    return Scope{api_, *context_};
  }

  template <class Handle, class Release>
  Owned<Handle> own(Handle handle, Release release) {
    return {handle, [this, release](Handle owned) {
              const Scope scope{api_, *context_, std::nothrow};
              release(api_, owned);
            }};
  }

  struct StreamMemory final : Memory {
    explicit StreamMemory(Owned<std::uint64_t> allocation) : owned{std::move(allocation)} {}
    Owned<std::uint64_t> owned;
  };

  struct StreamFunction final : Function {
    typename Api::FunctionHandle handle{};
    std::string doing;
    std::atomic<bool> may_use_all_local_memory = false;
  };

  class StreamCode final : public Code {
   public:
    StreamCode(StreamDevice& device, const module::CodeUnit& unit) : device_{device} {
      const auto scope = device.enter();
      typename Api::ModuleHandle handle{};
      device.api_.call("load a program", device.api_.load_module, &handle, unit.code.c_str());
      module_ =
          device.own(handle, [](const Api& api, auto owned) { (void)api.unload_module(owned); });
    }

    std::unique_ptr<Function> function(const std::string& symbol) override {
      const auto scope = device_.enter();
      const Api& api = device_.api_;
      auto function = std::make_unique<StreamFunction>();
      function->doing = formatted("launch '{}'", symbol);
      api.call("find a kernel", api.get_function, &function->handle, module_.get(), symbol.c_str());
      const auto attribute = [&](auto name) {
        int value = 0;
        api.call("describe a kernel", api.get_function_attribute, &value, name, function->handle);
        return static_cast<std::uint32_t>(value);
      };
      function->info = {attribute(Api::max_threads_attribute), device_.warp_size_,
                        attribute(Api::shared_size_attribute),
                        attribute(Api::private_size_attribute)};
      function->largest_group_to_try = function->info.max_group_size;
      return function;
    }

   private:
    StreamDevice& device_;
    Owned<typename Api::ModuleHandle> module_;
  };

  class StreamMarker final : public Marker {
   public:
    StreamMarker(StreamDevice& device, typename Api::StreamHandle stream, Timing timing)
        : device_{device} {
      const auto scope = device.enter();
      typename Api::EventHandle handle{};
      api().call("make an event", api().create_event, &handle,
                 timing == Timing::on ? 0U : Api::untimed_event);
      event_ =
          device.own(handle, [](const Api& api, auto owned) { (void)api.destroy_event(owned); });
      api().call("record an event", api().record_event, handle, stream);
    }

    typename Api::EventHandle handle() const { return event_.get(); }
    Native native() const override { return std::bit_cast<Native>(handle()); }

    bool is_reached() override {
      const auto scope = device_.enter();
      const auto status = api().query_event(handle());
      if (status == Api::not_ready) return false;
      api().check(status, "ask after an event", api().query_event.name());
      return true;
    }

    void wait() override {
      const auto scope = device_.enter();
      api().call("wait for an event", api().wait_for_event, handle());
    }

    double seconds_since(Marker& start) override {
      const auto scope = device_.enter();
      float milliseconds = 0;
      api().call("time two events", api().time_events, &milliseconds,
                 static_cast<StreamMarker&>(start).handle(), handle());
      return milliseconds / 1e3;
    }

   private:
    const Api& api() const { return device_.api_; }

    StreamDevice& device_;
    Owned<typename Api::EventHandle> event_;
  };

  /// Points `parameters` at the launch's operands, and lets its function have the local memory.
  StreamFunction& prepare(const Launch& launch, std::vector<void*>& parameters) {
    parameters.resize(launch.operands.size());
    void** next = parameters.data();
    for (const Operand& operand : launch.operands) {
      const void* value = operand.kind == Operand::Kind::bytes
                              ? static_cast<const void*>(operand.bytes)
                              : static_cast<const void*>(&operand.word);
      *next++ = const_cast<void*>(value);
    }
    auto& function = static_cast<StreamFunction&>(launch.function);
    const std::uint64_t declared = function.info.local_memory_size;
    if (declared + launch.dynamic_local_size > Api::plain_local_limit &&
        !function.may_use_all_local_memory) {
      const auto scope = enter();
      api_.allow_dynamic_local(function.handle, info.local_memory_size - declared);
      function.may_use_all_local_memory = true;
    }
    return function;
  }

  class DriverStream : public Stream {
   public:
    explicit DriverStream(StreamDevice& device) : device_{device}, api_{device.api_} {
      const auto scope = device.enter();
      typename Api::StreamHandle handle{};
      api_.call("make a queue", api_.create_stream, &handle, Api::non_blocking_stream);
      stream_ =
          device.own(handle, [](const Api& api, auto owned) { (void)api.destroy_stream(owned); });
      parameters_.reserve(128);
    }

    /// It may be a default stream, which means nothing without its context.
    DriverStream(StreamDevice& device, typename Api::StreamHandle adopted)
        : allows_early_launches_{false},
          device_{device},
          api_{device.api_},
          stream_{adopted, nullptr},
          stream_implies_context_{false},
          is_programs_too_{true} {}

    typename Api::StreamHandle handle() const { return stream_.get(); }
    Native native() const override {
      is_programs_too_ = true;
      return std::bit_cast<Native>(handle());
    }

    /// Any other failure is left for the next command to meet.
    bool is_being_recorded() const override {
      if (!is_programs_too_ || !api_.get_capture_info) return false;
      const auto scope = device_.enter();
      typename Api::CaptureStatus status{};
      return api_.get_capture_info(handle(), &status, nullptr, nullptr, nullptr, nullptr) ==
                 Api::would_spoil_capture ||
             status != typename Api::CaptureStatus{};
    }

    void launch(const Launch& launch) override {
      const StreamFunction& function = device_.prepare(launch, parameters_);
      const auto groups = narrowed(launch.groups);
      const auto threads = narrowed(launch.group_size);
      const auto local_size = static_cast<unsigned>(launch.dynamic_local_size);
      const auto attempt = [&] {
        if constexpr (Api::has_early_launches) {
          if (launch.may_start_early && allows_early_launches_ && api_.launch_with_attributes) {
            return api_.launch_early(function.handle, groups, threads, local_size, handle(),
                                     parameters_.data());
          }
        }
        return api_.launch(function.handle, groups[0], groups[1], groups[2], threads[0], threads[1],
                           threads[2], local_size, handle(), parameters_.data(), nullptr);
      };
      // Making the context current and restoring the caller's is much of a launch's overhead.
      if (stream_implies_context_) {
        const auto status = attempt();
        if (!Api::is_wrong_context(status)) {
          api_.check(status, function.doing, api_.launch.name());
          return;
        }
        stream_implies_context_ = false;
      }
      const auto scope = device_.enter();
      api_.check(attempt(), function.doing, api_.launch.name());
    }

    void copy(const Transfer& transfer) override {
      const auto scope = device_.enter();
      const auto& [source, target, width, rows, may_block] = transfer;
      constexpr std::uint64_t largest_pitch = 0x7FFFFFFF;
      if (rows > 1 && std::max(source.row_pitch, target.row_pitch) <= largest_pitch) {
        api_.copy_rows(address_of(target), target.row_pitch, address_of(source), source.row_pitch,
                       width, rows, handle());
        return;
      }
      for (std::uint64_t row = 0; row < rows; ++row) {
        api_.copy(address_of(target) + row * target.row_pitch,
                  address_of(source) + row * source.row_pitch, width, handle());
      }
    }

    void fill(const Memory& memory, std::uint64_t offset, std::uint64_t size,
              std::span<const std::byte> pattern) override {
      const auto scope = device_.enter();
      const auto fill_with = [&]<class Word>(const auto& function, Word word) {
        std::memcpy(&word, pattern.data(), sizeof word);
        api_.call("fill a buffer", function, Api::device_pointer(memory.address + offset), word,
                  size / sizeof word, handle());
      };
      if (pattern.size() == 1) fill_with(api_.fill_8, std::uint8_t{});
      if (pattern.size() == 2) fill_with(api_.fill_16, std::uint16_t{});
      if (pattern.size() == 4) fill_with(api_.fill_32, std::uint32_t{});
    }

    std::unique_ptr<Marker> mark(Timing timing) override {
      return std::make_unique<StreamMarker>(device_, handle(), timing);
    }

    void wait_for(Marker& marker) override {
      wait_for(static_cast<StreamMarker&>(marker).handle());
    }

    void wait_for(typename Api::EventHandle event) {
      const auto scope = device_.enter();
      api_.call("order a queue after an event", api_.make_stream_wait, handle(), event, 0U);
    }

    void wait() override {
      const auto scope = device_.enter();
      api_.call("wait for a queue", api_.wait_for_stream, handle());
    }

    void prefetch(std::span<const std::byte> shared, bool to_host) override {
      // Where pages cannot move on demand, they all move at each launch anyway.
      if (device_.info.sharing < Sharing::fine || !api_.prefetch) return;
      constexpr int host_ordinal = -1;
      const auto scope = device_.enter();
      api_.call("prefetch shared memory", api_.prefetch,
                Api::device_pointer(reinterpret_cast<std::uintptr_t>(shared.data())), shared.size(),
                to_host ? host_ordinal : device_.ordinal_, handle());
    }

   protected:
    /// Not on a stream that is or may be recorded into a graph, which older drivers would refuse.
    bool allows_early_launches_ = true;

   private:
    static std::uint64_t address_of(const Transfer::Side& side) {
      return side.offset +
             (side.memory ? side.memory->address : reinterpret_cast<std::uintptr_t>(side.host));
    }

    StreamDevice& device_;
    const Api& api_;
    Owned<typename Api::StreamHandle> stream_;
    std::vector<void*> parameters_;
    bool stream_implies_context_ = Api::may_launch_without_context;
    mutable std::atomic<bool> is_programs_too_ = false;
  };

  template <class Copy>
  class StreamTextures final : public Textures {
   public:
    StreamTextures(StreamDevice& device, std::unique_ptr<Copy> copy)
        : device_{device},
          copy_{device.own(copy.release(), [](const Api&, Copy* owned) { delete owned; })} {}

    void copy_from(Stream& stream, const Memory& pixels) override {
      const auto scope = device_.enter();
      copy_.get()->copy_from(static_cast<DriverStream&>(stream).handle(), pixels.address);
    }

    std::uint64_t object_for(const Sampler& sampler) override {
      const auto scope = device_.enter();
      return copy_.get()->object_for(sampler);
    }

   private:
    StreamDevice& device_;
    Owned<Copy*> copy_;
  };

  /// A graph, captured from a stream of its own.
  class StreamReplay final : public Replay {
   public:
    StreamReplay(StreamDevice& device, const std::function<void(Stream&)>& issue)
        : device_{device}, api_{device.api_} {
      const auto scope = device.enter();
      Recorder recorder{*this};
      typename Api::GraphHandle graph{};
      const auto own_graph = [&] {
        graph_ =
            device.own(graph, [](const Api& api, auto owned) { (void)api.destroy_graph(owned); });
      };
      api_.call("record a graph", api_.begin_capture, recorder.handle(), Api::relaxed_capture);
      try {
        issue(recorder);
      } catch (...) {
        if (api_.end_capture(recorder.handle(), &graph) == Api::success) own_graph();
        throw;
      }
      api_.call("record a graph", api_.end_capture, recorder.handle(), &graph);
      own_graph();
      typename Api::ExecutableHandle executable{};
      api_.call("prepare a graph", api_.instantiate, &executable, graph, 0ULL);
      executable_ = device.own(
          executable, [](const Api& api, auto owned) { (void)api.destroy_executable(owned); });
    }

    void run(Stream& stream) override {
      const auto scope = device_.enter();
      api_.call("run a graph", api_.launch_graph, executable_.get(),
                static_cast<DriverStream&>(stream).handle());
    }

    void update(std::size_t first, const std::function<void(Launcher&)>& issue) override {
      const auto scope = device_.enter();
      Updater updater{*this, first};
      issue(updater);
      updates_ += updater.next - first;
    }

    bool is_worn() const override {
      // A new graph costs as much as updating each node a few times.
      return Api::keeps_graph_updates && updates_ > 4096 + 8 * kernel_nodes_.size();
    }

   private:
    struct Recorder final : DriverStream {
      explicit Recorder(StreamReplay& owner) : DriverStream{owner.device_}, replay{owner} {
        this->allows_early_launches_ = false;
      }

      void launch(const Launch& launch) override {
        DriverStream::launch(launch);
        const Api& api = replay.api_;
        typename Api::CaptureStatus status{};
        const typename Api::NodeHandle* last_nodes = nullptr;
        std::size_t count = 0;
        api.call("record a graph", api.get_capture_info, this->handle(), &status, nullptr, nullptr,
                 &last_nodes, &count);
        replay.kernel_nodes_.push_back(count == 1 ? last_nodes[0] : nullptr);
      }

      StreamReplay& replay;
    };

    struct Updater final : Launcher {
      Updater(StreamReplay& owner, std::size_t first) : replay{owner}, next{first} {}

      void launch(const Launch& launch) override {
        const StreamFunction& function = replay.device_.prepare(launch, parameters);
        const auto node =
            Api::kernel_node(function.handle, narrowed(launch.groups), narrowed(launch.group_size),
                             static_cast<unsigned>(launch.dynamic_local_size), parameters.data());
        replay.api_.call("change a graph's argument", replay.api_.set_kernel_node,
                         replay.executable_.get(), replay.kernel_nodes_.at(next++), &node);
      }

      StreamReplay& replay;
      std::size_t next;
      std::vector<void*> parameters;
    };

    StreamDevice& device_;
    const Api& api_;
    Owned<typename Api::GraphHandle> graph_;
    Owned<typename Api::ExecutableHandle> executable_;
    std::vector<typename Api::NodeHandle> kernel_nodes_;
    std::size_t updates_ = 0;
  };

  static std::array<unsigned, 3> narrowed(const Sizes& sizes) {
    return {static_cast<unsigned>(sizes[0]), static_cast<unsigned>(sizes[1]),
            static_cast<unsigned>(sizes[2])};
  }

  /// A stream that waits for one of the program's events, and is then used for another.
  struct Follower {
    std::unique_ptr<DriverStream> stream;
    std::unique_ptr<Marker> idle_after;
  };

  const Api& api_;
  int ordinal_;
  std::uint32_t warp_size_;
  std::atomic<bool> is_open_ = false;
  std::mutex open_mutex_;
  std::optional<typename Api::Context> context_;
  std::mutex followers_mutex_;
  std::deque<Follower> followers_;  ///< Oldest first.
};

}  // namespace koine::backend
