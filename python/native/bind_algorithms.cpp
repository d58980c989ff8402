#include <koine/untyped_algorithms.hpp>

#include "bindings.hpp"
#include "support/formatted.hpp"

namespace koine::python {
namespace {

ElementType element_type_of(nb::handle dtype) {
  static const nb::handle convert = imported("koine._dtypes", "element_of");
  const auto [scalar, width] =
      nb::cast<std::pair<std::optional<int>, std::uint64_t>>(convert(dtype));
  return scalar ? ElementType{static_cast<Scalar>(*scalar), width} : ElementType::record(width);
}

/// The work of one call, on arrays of any library.
class Call {
 public:
  Call(const Device& device, nb::handle queue) : work_{device, queue} {}

  /// `name` is that of the function's parameter.
  void add(const char* name, nb::handle array, Use use) {
    try {
      work_.operands.push_back(Operand::of_array(array, work_.device(), use));
    } catch (const Error& error) {
      if (error.reason() == Error::Reason::unspecified) throw;
      throw Error{error.reason(), formatted("'{}': {}", name, error.what())};
    }
    types_.push_back(element_type_of(work_.operands.back().dtype));
    const std::uint64_t size = types_.back().size();
    work_.operands.back().alignment = size & -size;
  }

  void run(const std::function<void(const Queue&)>& issue) { work_.run(issue); }
  /// Within `run`.
  untyped::Elements operator[](std::size_t index) const {
    return {work_.operands[index].buffer, types_[index]};
  }

 private:
  Work work_;
  std::vector<ElementType> types_;
};

template <auto algorithm>
void combine(const Device& device, nb::handle input, nb::handle output, const Operator& how,
             nb::handle queue) {
  Call call{device, queue};
  call.add("array", input, Use::read);
  call.add("out", output, Use::write);
  call.run([&](const Queue& on) { algorithm(on, call[0], call[1], how); });
}

void sort_arrays(const Device& device, nb::handle keys, nb::handle values, const Order& order,
                 nb::handle key_dtype, nb::handle queue) {
  Call call{device, queue};
  call.add("keys", keys, Use::read_write);
  const bool has_values = !values.is_none();
  if (has_values) call.add("values", values, Use::read_write);
  std::optional<ElementType> key;
  if (!key_dtype.is_none()) key = element_type_of(key_dtype);
  call.run([&](const Queue& on) {
    untyped::sort(on, call[0], has_values ? std::optional{call[1]} : std::nullopt, order, key);
  });
}

}  // namespace

void bind_algorithms(nb::module_& module) {
  nb::class_<Operator>{module, "Operator"}
      .def(nb::init())
      .def_static("minimum", &Operator::minimum)
      .def_static("maximum", &Operator::maximum)
      .def_rw("combine", &Operator::combine)
      .def_rw("identity", &Operator::identity)
      .def_rw("input", &Operator::input)
      .def_rw("type", &Operator::type)
      .def_rw("element_type", &Operator::element_type)
      .def_rw("declarations", &Operator::declarations);
  nb::class_<Order>{module, "Order"}
      .def(nb::init())
      .def_rw("key", &Order::key)
      .def_rw("is_descending", &Order::is_descending)
      .def_rw("element_type", &Order::element_type)
      .def_rw("declarations", &Order::declarations);

  const auto any = nb::arg().none();
  module.def("reduce", combine<untyped::reduce>, nb::arg(), any, any, nb::arg(), any);
  module.def("inclusive_scan", combine<untyped::inclusive_scan>, nb::arg(), any, any, nb::arg(),
             any);
  module.def("exclusive_scan", combine<untyped::exclusive_scan>, nb::arg(), any, any, nb::arg(),
             any);
  module.def("sort", sort_arrays, nb::arg(), any, any, nb::arg(), any, any);
}

}  // namespace koine::python
