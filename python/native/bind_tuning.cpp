#include "bindings.hpp"

namespace koine::python {
namespace {

nb::tuple describe_variant(const Variant& variant) {
  return nb::make_tuple(variant.macros, variant.local_size, variant.time.count());
}

/// `kernel` is any variant's, for its parameters. The two functions are called as the search goes.
nb::tuple tune_kernel(const Tunable& tunable, nb::handle kernel, const nb::tuple& values,
                      Search search, const nb::callable& global_size,
                      const nb::callable& progress) {
  search.range = [&](const Macros& macros) {
    const nb::gil_scoped_acquire locked;
    return range_of(global_size(macros), nb::none(), nb::none());
  };
  search.progress = [&](const Trial& trial) {
    constexpr std::array outcomes{"timed", "unusable", "wrong"};
    const nb::gil_scoped_acquire locked;
    check_signals();
    progress(describe_variant(trial.variant), outcomes.at(static_cast<std::size_t>(trial.outcome)),
             text_of(trial.problem));
  };
  Work work{BoundKernel::of(kernel).device, SharedQueue{}};
  Arguments arguments{kernel, work};
  arguments.add_all(values, 0);
  Variant best;
  work.run([&](const Queue& queue) {
    search.arguments = arguments.finish();
    best = tune(queue, tunable, search);
  });
  return describe_variant(best);
}

}  // namespace

void bind_tuning(nb::module_& module) {
  nb::class_<Search>{module, "Search"}
      .def(nb::init())
      .def_rw("macros", &Search::macros)
      .def_rw("local_sizes", &Search::local_sizes)
      .def_rw("tolerance", &Search::tolerance);

  nb::class_<Tunable>{module, "Tunable"}
      .def("__init__",
           [](Tunable* self, const Source& source, std::string kernel, const BuildOptions& options,
              std::string label) {
             new (self) Tunable{{source}, std::move(kernel), options, std::move(label)};
           })
      .def("tune", tune_kernel)
      .def("remembered", [](const Tunable& self, const Device& device) -> nb::object {
        const std::optional<Variant> variant = remembered_variant(device, self);
        return variant ? nb::object{describe_variant(*variant)} : nb::none();
      });
}

}  // namespace koine::python
