#include "driver/machine.hpp"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "support/formatted.hpp"

namespace koine::emulator {
namespace {

Word end_of(const Stream& stream) { return stream.started + stream.pending.size(); }

bool fits(Triple size, Triple limit) {
  return size.x - 1 < limit.x && size.y - 1 < limit.y && size.z - 1 < limit.z;
}

void copy_now(const Rows& rows) {
  for (std::size_t row = 0; row < rows.height; ++row) {
    std::byte* target = rows.target + row * rows.target_pitch;
    // Overlapping copies are undefined, and so they are here.
    std::memset(target, 0xcd, std::min<std::size_t>(rows.width, 4096));
    std::memmove(target, rows.source + row * rows.source_pitch, rows.width);
  }
}

}  // namespace

Status Machine::call(std::string_view function, const std::function<void()>& body) {
  const std::lock_guard lock{mutex_};
  const std::optional<Status> injected = injected_failure(function);
  if (injected && !is_release(function)) return *injected;
  Status status = injected.value_or(Status::success);
  memory.set_managed_hidden(false);
  try {
    body();
  } catch (const Status failure) {
    status = failure;
  }
  memory.set_managed_hidden(limits_.hides_managed_memory && has_pending_kernels());
  return status;
}

bool Machine::has_pending_kernels() const {
  return std::any_of(streams.begin(), streams.end(), [](const auto& entry) {
    return entry.second->started < entry.second->kernels_end;
  });
}

std::size_t Machine::object_count() {
  const std::lock_guard lock{mutex_};
  return memory.allocation_count() + streams.size() + events.size() + modules.size() +
         graphs.size() + executables.size() + arrays.size() + textures.size();
}

void Machine::check(int device) const {
  const Status fault = faults_.at(static_cast<std::size_t>(device));
  require(fault == Status::success, fault);
}

void Machine::release(void* allocation) {
  run_everything();
  memory.release(static_cast<std::byte*>(allocation));
}

void Machine::copy(const Rows& rows, Stream& stream) {
  if (rows.width == 0 || rows.height == 0) return;
  require(rows.width <= rows.source_pitch && rows.width <= rows.target_pitch,
          Status::invalid_value);
  const auto is_pageable = [&](const std::byte* start, std::size_t pitch) {
    return memory.is_pageable(start, (rows.height - 1) * pitch + rows.width);
  };
  const bool reads_pageable = is_pageable(rows.source, rows.source_pitch);
  const bool writes_pageable = is_pageable(rows.target, rows.target_pitch);
  enqueue(stream, {[rows] { copy_now(rows); }});
  // The vendors are done with ordinary host memory when the call returns.
  if (reads_pageable || writes_pageable) synchronize(stream);
}

void Machine::fill(void* target, std::span<const std::byte> element, std::size_t count,
                   Stream& stream) {
  auto* start = static_cast<std::byte*>(target);
  require(!memory.is_pageable(start, count * element.size()) &&
              reinterpret_cast<std::uintptr_t>(target) % element.size() == 0,
          Status::invalid_value);
  enqueue(stream, {[start, count, pattern = std::vector(element.begin(), element.end())] {
            for (std::size_t i = 0; i < count; ++i)
              std::memcpy(start + i * pattern.size(), pattern.data(), pattern.size());
          }});
}

void Machine::copy(const std::byte* source, const std::shared_ptr<Array>& target, Stream& stream) {
  require(!memory.is_pageable(source, target->bytes.size()), Status::invalid_value);
  enqueue(stream,
          {[source, target] { std::memcpy(target->bytes.data(), source, target->bytes.size()); }});
}

void Machine::synchronize(Stream& stream) {
  require(!stream.capture, Status::capture_unsupported);
  run_until(stream, end_of(stream));
  check(stream.device);
}

void Machine::close(Stream& stream) {
  stream.capture.reset();
  synchronize(stream);
}

void Machine::record(Event& event, const std::shared_ptr<Stream>& stream) {
  require(!stream->capture, Status::capture_unsupported);
  require(event.device == stream->device, Status::invalid_handle);
  event.latest = std::make_shared<Event::Recording>(Event::Recording{stream, end_of(*stream) + 1});
  enqueue(*stream,
          {[recording = event.latest] { recording->time = std::chrono::steady_clock::now(); }});
}

void Machine::wait(Stream& stream, const Event& event) {
  require(!stream.capture, Status::capture_unsupported);
  if (!event.latest) return;
  enqueue(stream,
          {[this, awaited = event.latest] { run_until(*awaited->stream, awaited->position); }});
}

void Machine::query(const Event& event) {
  check(event.device);
  if (!event.latest || event.latest->time) return;
  require(std::exchange(event.latest->was_queried, true), Status::not_ready);
  synchronize(event);
}

void Machine::synchronize(const Event& event) {
  if (event.latest) run_until(*event.latest->stream, event.latest->position);
  check(event.device);
}

float Machine::milliseconds_between(const Event& start, const Event& end) {
  require(start.latest && end.latest && start.has_timing && end.has_timing &&
              start.device == end.device,
          Status::invalid_handle);
  require(start.latest->time && end.latest->time, Status::not_ready);
  return std::chrono::duration<float, std::milli>{*end.latest->time - *start.latest->time}.count();
}

Module Machine::load(int device, const void* image) const {
  ImageHeader header;
  std::memcpy(&header, image, sizeof header);
  require(header.magic == ImageHeader::expected_magic, Status::invalid_image);

  // The loader knows a library by its path, so the file stays open for as long as it is loaded.
  Module module{.file = ::memfd_create("koine-emulated-module", MFD_CLOEXEC)};
  const ssize_t written =
      ::write(module.file, static_cast<const char*>(image) + sizeof header, header.size);
  require(written == static_cast<ssize_t>(header.size), Status::out_of_memory);
  module.library = ::dlopen(formatted("/proc/self/fd/{}", module.file).c_str(), RTLD_NOW);
  require(module.library != nullptr, Status::invalid_image);

  const auto* table =
      static_cast<const ModuleTable*>(::dlsym(module.library, "koine_emulated_module"));
  for (const EntryPoint* entry = table->entry_points; entry->name != nullptr; ++entry) {
    module.functions.push_back({device, table->processor, entry, limits_.default_shared_memory});
  }
  return module;
}

void Machine::unload(Module& module) {
  run_everything();
  ::dlclose(module.library);
  ::close(module.file);
}

Function& Machine::find(Module& module, std::string_view name) {
  for (Function& function : module.functions) {
    if (function.entry_point->name == name) return function;
  }
  throw Status::not_found;
}

Work Machine::work_for(const KernelCall& kernel, int device) {
  const auto& [function, grid_size, block_size, dynamic_shared_memory, arguments] = kernel;
  require(function.device == device, Status::invalid_handle);
  require(fits(grid_size, limits_.grid_size) && fits(block_size, limits_.block_size) &&
              block_size.x * block_size.y * block_size.z <= function.entry_point->max_threads &&
              std::max({Word{grid_size.x} * block_size.x, Word{grid_size.y} * block_size.y,
                        Word{grid_size.z} * block_size.z}) <= limits_.threads_per_dimension &&
              dynamic_shared_memory <= function.max_dynamic_shared_memory,
          Status::invalid_value);

  Launch launch{function.processor, function.entry_point, grid_size, block_size, limits_.warp_size};
  void** next = arguments;
  for (const unsigned* size = function.entry_point->parameter_sizes; *size != 0; ++size) {
    const auto* bytes = static_cast<const unsigned char*>(*next++);
    launch.arguments.insert(launch.arguments.end(), bytes, bytes + *size);
  }
  return {
      [this, &fault = faults_.at(static_cast<std::size_t>(device)), launch = std::move(launch)] {
        if (fault != Status::success) return;
        fault = run_grid(launch,
                         {memory, limits_.loses_atomics, std::bind_front(&Machine::sample, this)});
      },
      true};
}

void Machine::launch(const KernelCall& kernel, Stream& stream) {
  enqueue(stream, work_for(kernel, stream.device));
}

std::optional<std::array<float, 4>> Machine::sample(Word texture,
                                                    const std::array<float, 3>& at) const {
  const Texture* found = texture - 1 < numbered_textures.size()
                             ? textures.find(numbered_textures[texture - 1])
                             : nullptr;
  const auto array = found != nullptr ? found->array.lock() : nullptr;
  return array ? std::optional{found->sample(*array, at)} : std::nullopt;
}

const std::shared_ptr<Stream>& Machine::default_stream(int device) {
  Stream*& handle = default_streams[device];
  if (handle == nullptr) streams.create(handle, {device});
  return streams[handle];
}

void Machine::begin_capture(Stream& stream) {
  require(!stream.capture, Status::invalid_value);
  stream.capture = std::make_shared<Graph>(Graph{stream.device});
}

std::shared_ptr<Graph> Machine::end_capture(Stream& stream) {
  require(stream.capture != nullptr, Status::invalid_value);
  return std::exchange(stream.capture, nullptr);
}

void Machine::update(Executable& executable, const Work* node, const KernelCall& kernel) {
  executable.update(node, work_for(kernel, executable.device()), limits_.waste_of_graph_update);
}

void Machine::launch(const Executable& executable, Stream& stream) {
  require(executable.device() == stream.device, Status::invalid_value);
  enqueue(stream, executable.run());
}

void Machine::enqueue(Stream& stream, Work work) {
  check(stream.device);
  if (stream.capture) {
    stream.capture->last_node = &stream.capture->nodes.emplace_back(std::move(work));
    return;
  }
  constexpr std::size_t queue_depth = 1024;
  if (stream.pending.size() == queue_depth) run_until(stream, stream.started + 1);
  stream.pending.push_back(std::move(work.run));
  if (work.has_kernel) stream.kernels_end = end_of(stream);
}

void Machine::run_until(Stream& stream, Word position) {
  while (stream.started < position) {
    const std::function<void()> work = std::move(stream.pending.front());
    stream.pending.pop_front();
    ++stream.started;
    if (faults_[static_cast<std::size_t>(stream.device)] == Status::success) work();
  }
}

void Machine::run_everything() {
  for (const auto& [handle, stream] : streams) run_until(*stream, end_of(*stream));
}

}  // namespace koine::emulator
