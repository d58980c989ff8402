#include "bindings.hpp"

NB_MODULE(_core, module) {
  using namespace koine::python;
  // Queues that have work, and kernels in other libraries' graphs, are meant to outlast the module.
  nb::set_leak_warnings(false);
  translate_errors();
  bind_devices(module);
  bind_queues(module);
  bind_arrays(module);
  bind_images(module);
  bind_programs(module);
  bind_graphs(module);
  bind_algorithms(module);
  bind_tuning(module);
}
