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

/// One call of an algorithm, on arrays of any library. Its own arrays are added first, in the order
/// of the algorithm's parameters.
class Call {
 public:
  Call(const Device& device, nb::handle queue) : work_{device, queue} {}

  /// `name` is what the user knows it by.
  void add(const std::string& name, nb::handle array, Use use) {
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

  void add_input(const std::string& name, nb::handle array, bool is_whole) {
    add(name, array, Use::read);
    arrays_.emplace_back(Input{.name = name, .is_array = is_whole}, types_.size() - 1);
  }

  void add_value(const std::string& name, const nb::bytes& value, nb::handle dtype) {
    inputs_.push_back(
        {name, Argument::typed(Argument::from_bytes(bytes_of(value)), element_type_of(dtype))});
  }

  template <auto algorithm>
  void combine(const Operator& how) {
    run(how, [&](const Queue& on, const Operator& full) { algorithm(on, at(0), at(1), full); });
  }

  void reduce_segments(const Operator& how) {
    run(how, [&](const Queue& on, const Operator& full) {
      untyped::reduce_segments(on, at(0), at(1), at(2), full);
    });
  }

  void copy_if(const Filter& filter) {
    run(filter, [&](const Queue& on, const Filter& full) {
      untyped::copy_if(on, at(0), at(1), at(2).bytes.as<std::uint64_t>(), full);
    });
  }

  void sort(const Order& order, bool has_values, nb::handle key_dtype) {
    std::optional<ElementType> key;
    if (!key_dtype.is_none()) key = element_type_of(key_dtype);
    run(order, [&](const Queue& on, const Order& full) {
      untyped::sort(on, at(0), has_values ? std::optional{at(1)} : std::nullopt, full, key);
    });
  }

 private:
  /// Once the work has given every operand its buffer.
  untyped::Elements at(std::size_t index) const {
    return {work_.operands.at(index).buffer, types_[index]};
  }

  template <class Expressions, class Issue>
  void run(Expressions expressions, const Issue& issue) {
    work_.run([&](const Queue& queue) {
      expressions.with = inputs_;
      for (auto [input, index] : arrays_) {
        input.value = Argument::typed(at(index).bytes, types_[index]);
        expressions.with.push_back(std::move(input));
      }
      issue(queue, expressions);
    });
  }

  Work work_;
  std::vector<ElementType> types_;  ///< Of each operand.
  std::vector<Input> inputs_;
  std::vector<std::pair<Input, std::size_t>> arrays_;  ///< Inputs that wait for that operand.
};

void bind_expressions(nb::module_& module) {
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
  nb::class_<Filter>{module, "Filter"}
      .def(nb::init())
      .def_rw("keep", &Filter::keep)
      .def_rw("output", &Filter::output)
      .def_rw("type", &Filter::type)
      .def_rw("element_type", &Filter::element_type)
      .def_rw("declarations", &Filter::declarations);
  nb::class_<Order>{module, "Order"}
      .def(nb::init())
      .def_rw("key", &Order::key)
      .def_rw("is_descending", &Order::is_descending)
      .def_rw("first_bit", &Order::first_bit)
      .def_rw("end_bit", &Order::end_bit)
      .def_rw("element_type", &Order::element_type)
      .def_rw("declarations", &Order::declarations);
}

}  // namespace

void bind_algorithms(nb::module_& module) {
  bind_expressions(module);
  const auto any = nb::arg().none();
  nb::class_<Call>{module, "Call"}
      .def(nb::init<const Device&, nb::handle>(), nb::arg(), any)
      .def(
          "add",
          [](Call& self, const std::string& name, nb::handle array, bool writes) {
            self.add(name, array, writes ? Use::read_write : Use::read);
          },
          nb::arg(), any, nb::arg())
      .def("add_input", &Call::add_input, nb::arg(), any, nb::arg())
      .def("add_value", &Call::add_value)
      .def("reduce", &Call::combine<untyped::reduce>)
      .def("inclusive_scan", &Call::combine<untyped::inclusive_scan>)
      .def("exclusive_scan", &Call::combine<untyped::exclusive_scan>)
      .def("reduce_segments", &Call::reduce_segments)
      .def("copy_if", &Call::copy_if)
      .def("sort", &Call::sort, nb::arg(), nb::arg(), any);
}

}  // namespace koine::python
