#include "bindings.hpp"
#include "support/formatted.hpp"

namespace koine::python {
namespace {

/// A graph, and the memory that each run of it has to be ordered by and keep alive.
struct CapturedGraph {
  Graph graph;
  std::vector<Operand> captured;
  std::map<std::pair<Graph::Step, std::size_t>, Operand>
      replacements;  ///< By launch and parameter.
};

CapturedGraph capture(const QueueHandle& queue, const nb::callable& function) {
  Capture capture{queue.tracked};
  Graph graph = queue.tracked->queue().capture([&] { function(); });
  return {graph, std::move(capture.operands)};
}

void run_graph(const CapturedGraph& self, nb::handle queue) {
  Work work{self.graph.device(), queue};
  work.operands = self.captured;
  for (const auto& [place, operand] : self.replacements) work.operands.push_back(operand);
  for (Operand& operand : work.operands) operand.update_stream(work.device());
  work.run([&](const Queue& on) { on.run(self.graph); });
}

void set_argument(CapturedGraph& self, nb::handle kernel, std::size_t parameter, nb::handle value,
                  std::optional<std::size_t> launch) {
  const Kernel& launched = BoundKernel::of(kernel).kernel;
  std::vector<Graph::Step> steps = self.graph.launches_of(launched);
  if (launch.value_or(0) >= steps.size()) {
    throw Error{Error::Code::out_of_range,
                formatted("the graph has {} launch(es) of '{}'", steps.size(), launched.name())};
  }
  if (launch) steps = {steps[*launch]};

  Work work{self.graph.device(), SharedQueue{}};
  Arguments arguments{kernel, work};
  arguments.add(parameter, value);
  const std::string& name = launched.signature().parameters.at(parameter).name;
  if (!work.operands.empty() && !work.operands[0].host.empty()) {
    throw Error{Error::Reason::argument_type,
                formatted("a graph's '{}' can be changed only to an array on the device, such as "
                          "koine.asarray(array, device=device)",
                          name)};
  }
  for (const Graph::Step step : steps) {
    self.graph.set(step, name, arguments.finish()[0]);
    if (!work.operands.empty())
      self.replacements.insert_or_assign({step, parameter}, work.operands[0]);
  }
}

}  // namespace

void bind_graphs(nb::module_& module) {
  nb::class_<CapturedGraph>{module, "Graph"}
      .def_static("capture", capture)
      .def("run", run_graph, nb::arg().none())
      .def("set", set_argument, nb::arg(), nb::arg(), nb::arg().none(), nb::arg().none());
}

}  // namespace koine::python
