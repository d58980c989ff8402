#pragma once

// A device that loads any code and runs none, so that the runtime's own work can be tested alone.

#include <cstdlib>
#include <cstring>

#include "runtime/base/internals.hpp"
#include "runtime/memory/device_state.hpp"
#include "support/hash.hpp"

namespace koine::testing {

class IdleDevice final : public backend::Device {
 public:
  /// Of the back end that `target` names; null if that is not built. It is never destroyed.
  static IdleDevice* make(const std::string& target, bool has_fp64 = true) {
    for (const backend::Backend* backend : backend::built_in()) {
      if (!target.starts_with(backend->name)) continue;
      auto driver = std::make_unique<IdleDevice>();
      driver->info = {.backend = backend->name,
                      .name = "idle",
                      .driver_version = "1",
                      .target = target,
                      .max_group_size = 256,
                      .max_group_shape = {256, 256, 64},
                      .memory_size = 1 << 30,
                      .max_buffer_size = 64 << 20,
                      .local_memory_size = 48 << 10,
                      .has_fp64 = has_fp64};
      driver->traits = {{1 << 16, 1 << 16, 1 << 16}, {1 << 30, 1 << 30, 1 << 30}, 1 << 30};
      IdleDevice* made = driver.get();
      static auto& all = *new std::vector<detail::DeviceState*>;
      made->state_ = all.emplace_back(new detail::DeviceState{*backend, std::move(driver)});
      return made;
    }
    return nullptr;
  }

  koine::Device handle() const { return detail::Internals::wrap<koine::Device>(*state_); }

  std::unique_ptr<backend::Memory> allocate(backend::Memory::Kind, std::uint64_t size) override {
    return std::make_unique<Bytes>(size);
  }
  std::unique_ptr<backend::Memory> view(std::span<std::byte>) override { return nullptr; }
  std::unique_ptr<backend::Code> load(const module::CodeUnit& unit, const std::string&) override {
    if (unit.code == refused) throw Error{Error::Code::no_compiler, "the driver is too old"};
    loaded = unit.code;
    return std::make_unique<AnyCode>(unit.code);
  }
  std::unique_ptr<backend::Stream> make_stream() override {
    return std::make_unique<IdleStream>(*this);
  }

  std::byte* map(const backend::Memory& memory, std::uint64_t offset, std::uint64_t) override {
    ++regions_handled;
    return memory.host + offset;
  }
  void unmap(const backend::Memory&, std::byte*) override { ++regions_handled; }

  /// How often a region of shared memory has been mapped, unmapped or listed for a launch.
  std::atomic<std::size_t> regions_handled = 0;
  std::string loaded;
  std::string refused = "nothing";
  std::atomic<int> launches = 0;
  /// It is told `SYMBOL in CODE` of each launch.
  std::function<void(const std::string&)> on_launch;

 private:
  struct Bytes final : backend::Memory {
    explicit Bytes(std::uint64_t size) { host = static_cast<std::byte*>(std::calloc(size, 1)); }
    ~Bytes() override { std::free(host); }
  };

  struct NamedFunction final : backend::Function {
    std::string name;
  };

  struct AnyCode final : backend::Code {
    explicit AnyCode(std::string text) : code{std::move(text)} {}

    std::string driver_binary() override { return "built " + code; }
    std::unique_ptr<backend::Function> function(const std::string& symbol) override {
      auto function = std::make_unique<NamedFunction>();
      function->name = symbol + " in " + code;
      function->info = {256, 32};
      function->largest_group_to_try = 256;
      return function;
    }

    std::string code;
  };

  struct Reached final : backend::Marker {
    bool is_reached() override { return true; }
    void wait() override {}
    double seconds_since(Marker&) override { return 0; }
  };

  struct IdleStream final : backend::Stream {
    explicit IdleStream(IdleDevice& owner) : device{owner} {}

    /// It reads what a driver would, for the sanitizers to see.
    void launch(const backend::Launch& launch) override {
      for (const backend::Operand& operand : launch.operands) {
        if (operand.kind != backend::Operand::Kind::bytes) continue;
        content_hash({reinterpret_cast<const char*>(operand.bytes), operand.size});
      }
      ++device.launches;
      if (device.on_launch) device.on_launch(static_cast<NamedFunction&>(launch.function).name);
      device.regions_handled += launch.reachable.size();
    }
    void copy(const backend::Transfer& transfer) override {
      const auto start = [](const backend::Transfer::Side& side) {
        return (side.memory != nullptr ? side.memory->host : side.host) + side.offset;
      };
      std::memcpy(start(transfer.target), start(transfer.source), transfer.width);
    }
    void fill(const backend::Memory&, std::uint64_t, std::uint64_t,
              std::span<const std::byte>) override {}
    std::unique_ptr<backend::Marker> mark(Timing) override { return std::make_unique<Reached>(); }
    void wait_for(backend::Marker&) override {}
    void wait() override {}

    IdleDevice& device;
  };

  detail::DeviceState* state_ = nullptr;
};

}  // namespace koine::testing
