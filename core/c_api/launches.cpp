// Launches, and graphs of them.

#include "c_api/boundary.hpp"

using namespace koine::c_api;

namespace {

koine::Range range_of(const koine_range* given) {
  const koine_range range = read_struct(given, "range");
  if (range.dimensions < 1 || range.dimensions > 3)
    refuse(koine::formatted("a range has 1 to 3 dimensions, not {}", range.dimensions));
  const std::span local{range.local_size, range.dimensions};
  const koine::Range whole = koine::Range{std::span{range.global_size, range.dimensions}}.offset(
      std::span{range.offset, range.dimensions});
  return std::ranges::count(local, 0U) == std::ssize(local) ? whole : whole.local(local);
}

koine::Argument argument_of(const koine_argument* given) {
  using koine::Argument;
  const koine_argument argument = read_struct(given, "argument");
  switch (argument.kind) {
    case KOINE_ARGUMENT_BUFFER:
      if (argument.buffer == nullptr) return {};
      return Argument::typed(argument.buffer->bytes, argument.buffer->type);
    case KOINE_ARGUMENT_INTEGER: return argument.integer;
    case KOINE_ARGUMENT_REAL: return argument.real;
    case KOINE_ARGUMENT_VALUE: {
      const koine::ElementType type = element_type_of(argument.type, argument.width);
      const std::uint64_t size = argument.type == KOINE_BYTES ? argument.size : type.size();
      return Argument::typed(Argument::from_bytes(bytes_at(argument.value, size, "value")), type);
    }
    case KOINE_ARGUMENT_LOCAL: return koine::Local<std::byte>{argument.size};
    case KOINE_ARGUMENT_DEVICE_QUEUE: return koine::DeviceQueue{};
    default: refuse(koine::formatted("{} is no kind of argument", argument.kind));
  }
}

std::vector<koine::Argument> arguments_of(const koine_argument* first, std::size_t count) {
  std::vector<koine::Argument> arguments;
  for (const koine_argument* next = first; arguments.size() < count;) {
    arguments.push_back(argument_of(next));
    next = reinterpret_cast<const koine_argument*>(reinterpret_cast<const std::byte*>(next) +
                                                   next->struct_size);
  }
  return arguments;
}

}  // namespace

koine_status koine_queue_launch(koine_queue* queue, const koine_kernel* kernel,
                                const koine_range* range, const koine_argument* arguments,
                                size_t count) {
  return guarded([&] {
    required(queue, "queue")
        .queue.launch(required(kernel, "kernel").kernel, range_of(range),
                      arguments_of(arguments, count));
  });
}

koine_status koine_graph_create(const koine_device* device, koine_graph** graph) {
  return create(graph, [&] { return koine::Graph{required(device, "device").device}; });
}

void koine_graph_release(koine_graph* graph) { delete graph; }

koine_status koine_graph_launch(koine_graph* graph, const koine_kernel* kernel,
                                const koine_range* range, const koine_argument* arguments,
                                size_t count, size_t* step) {
  return guarded([&] {
    const koine::Graph::Step added =
        required(graph, "graph")
            .graph.launch(required(kernel, "kernel").kernel, range_of(range),
                          arguments_of(arguments, count));
    if (step != nullptr) *step = static_cast<size_t>(added);
  });
}

koine_status koine_graph_copy(koine_graph* graph, const koine_buffer* source,
                              koine_buffer* target) {
  return guarded([&] {
    required(graph, "graph")
        .graph.copy(required(source, "source").bytes, required(target, "target").bytes);
  });
}

koine_status koine_graph_fill(koine_graph* graph, koine_buffer* target, const void* pattern,
                              size_t pattern_size) {
  return guarded([&] {
    required(graph, "graph")
        .graph.fill(required(target, "target").bytes, bytes_at(pattern, pattern_size, "pattern"));
  });
}

koine_status koine_graph_find_launch(const koine_graph* graph, const koine_kernel* kernel,
                                     size_t index, size_t* step) {
  return guarded([&] {
    const koine::Kernel& sought = required(kernel, "kernel").kernel;
    const auto steps = required(graph, "graph").graph.launches_of(sought);
    if (index >= steps.size()) {
      throw koine::Error{
          koine::Error::Code::out_of_range,
          koine::formatted("the graph has {} launch(es) of '{}', and none at index {}",
                           steps.size(), sought.name(), index)};
    }
    required(step, "step") = static_cast<size_t>(steps[index]);
  });
}

koine_status koine_graph_set(koine_graph* graph, size_t step, const char* parameter,
                             const koine_argument* argument) {
  return guarded([&] {
    required(graph, "graph")
        .graph.set(koine::Graph::Step{step}, &required(parameter, "parameter"),
                   argument_of(argument));
  });
}

koine_status koine_queue_run(koine_queue* queue, const koine_graph* graph) {
  return guarded([&] { required(queue, "queue").queue.run(required(graph, "graph").graph); });
}

koine_status koine_queue_capture(koine_queue* queue, koine_work work, void* user_data,
                                 koine_graph** graph) {
  return create(graph, [&] {
    required(work, "work");
    return required(queue, "queue").queue.capture([&] {
      const koine_status status = work(queue, user_data);
      if (status != KOINE_SUCCESS) throw ReturnedFailure{status};
    });
  });
}
