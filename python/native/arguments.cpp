#include "arguments.hpp"

#include <nanobind/stl/string.h>

#include <algorithm>

#include "support/formatted.hpp"
#include "support/text.hpp"

namespace koine::python {
namespace {

using Reason = Error::Reason;

std::uint64_t extent_of(nb::handle number, const char* part) {
  const nb::object integer = nb::steal(PyNumber_Index(number.ptr()));
  if (!integer.is_valid()) {
    PyErr_Clear();
    throw Error{
        Reason::argument_type,
        formatted("the {} is an integer or a tuple of 1 to 3 of them, not a {}. A launch is "
                  "kernel(global_size, *arguments)",
                  part, type_name_of(number))};
  }
  std::uint64_t extent = 0;
  if (nb::try_cast(integer, extent)) return extent;
  throw Error{Reason::negative_size, formatted("the {} must be from 0 to 2^64 - 1, not {}", part,
                                               nb::str{integer}.c_str())};
}

class Extents {
 public:
  Extents(nb::handle given, const char* part) {
    if (!PyTuple_Check(given.ptr()) && !PyList_Check(given.ptr())) {
      sizes_[count_++] = extent_of(given, part);
      return;
    }
    if (const std::size_t count = nb::len(given); count < 1 || count > sizes_.size())
      throw Error{Reason::dimensions, formatted("the {} has 1 to 3 numbers, not {}", part, count)};
    for (const nb::handle number : nb::tuple{given}) sizes_.at(count_++) = extent_of(number, part);
  }

  operator std::span<const std::uint64_t>() const { return {sizes_.data(), count_}; }

 private:
  Range::Sizes sizes_{};
  std::size_t count_ = 0;
};

template <class T>
T& expected(nb::handle value, const char* what) {
  if (T* instance = instance_of<T>(value)) return *instance;
  throw Error{Reason::argument_type,
              formatted("it was given a {}; pass {}", type_name_of(value), what)};
}

bool is_real(Scalar scalar) { return scalar >= Scalar::f16; }

}  // namespace

BoundKernel& BoundKernel::of(nb::handle kernel) {
  return expected<BoundKernel>(kernel, "a koine.Kernel");
}

Range range_of(nb::handle global_size, nb::handle local_size, nb::handle offset) {
  Range range{Extents{global_size, "global size"}};
  if (!local_size.is_none()) range = range.local(Extents{local_size, "local size"});
  return offset.is_none() ? range : range.offset(Extents{offset, "offset"});
}

Arguments::Arguments(nb::handle kernel, Work& work)
    : self_{kernel},
      bound_{BoundKernel::of(kernel)},
      signature_{bound_.kernel.signature()},
      work_{work} {
  const std::size_t count = signature_.parameters.size();
  arguments_.reserve(count);
  buffers_.reserve(count);
  work.operands.reserve(count);
}

void Arguments::refuse(std::size_t index, Reason reason, std::string_view why) const {
  const Parameter& parameter = signature_.parameters[index];
  throw Error{reason, formatted("cannot launch '{}': parameter {}, '{}' ({}): {}", signature_.name,
                                index + 1, parameter.name, parameter.spelling, why)};
}

void Arguments::add(std::size_t parameter, nb::handle value) {
  static const nb::handle mistake = imported("koine._errors", "ArgumentError");
  try {
    arguments_.push_back(convert(parameter, value));
  } catch (const Error& error) {
    if (error.reason() == Reason::unspecified) throw;
    refuse(parameter, error.reason(), error.what());
  } catch (const nb::python_error& error) {
    if (!error.matches(mistake)) throw;
    refuse(parameter,
           error.matches(PyExc_TypeError) ? Reason::argument_type : Reason::argument_value,
           nb::str{error.value()}.c_str());
  }
}

void Arguments::add_all(const nb::tuple& positional, std::size_t first, nb::handle named) {
  const std::vector<Parameter>& parameters = signature_.parameters;
  const auto refuse_list = [&](const std::string& why) {
    throw Error{
        Reason::argument_count,
        formatted("cannot launch '{}': {}. It takes the global size, and then: {}", signature_.name,
                  why, joined(parameters, ", ", [](const Parameter& parameter) {
                    return parameter.spelling + ' ' + parameter.name;
                  }))};
  };
  const std::size_t in_order = positional.size() - first;
  const std::size_t given = in_order + (named.is_valid() ? nb::len(named) : 0);
  if (given > parameters.size() || (given < parameters.size() && given == in_order))
    refuse_list(formatted("it was given {} argument(s), not {}", given, parameters.size()));
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const char* name = parameters[i].name.c_str();
    const nb::handle value =
        i < in_order ? nb::handle{positional[first + i]} : PyDict_GetItemString(named.ptr(), name);
    if (!value.is_valid()) refuse_list(formatted("'{}' is missing", name));
    add(i, value);
  }
}

Argument Arguments::convert(std::size_t index, nb::handle value) {
  const Parameter& parameter = signature_.parameters[index];
  switch (parameter.kind) {
    case Parameter::Kind::value: return convert_value(index, value);
    case Parameter::Kind::global_pointer:
    case Parameter::Kind::constant_pointer:
      if (!value.is_none()) add_array(index, value);
      return {};
    case Parameter::Kind::local_pointer: {
      const std::uint64_t count = expected<LocalCount>(value, "koine.Local(count)").count;
      const std::uint64_t size = std::max<std::uint64_t>(parameter.type.size, 1);
      return Local<std::byte>{std::min(count, UINT64_MAX / size) * size};
    }
    case Parameter::Kind::image: {
      const auto& pixels = expected<Pixels>(value, "a koine.Image");
      work_.operands.push_back(
          Operand::of_image(pixels, parameter.is_written ? Use::read_write : Use::read));
      return pixels.image;
    }
    case Parameter::Kind::sampler: return expected<Sampler>(value, "a koine.Sampler");
    case Parameter::Kind::queue:
      if (value.is_none()) return DeviceQueue{};
      throw Error{Reason::argument_type, "pass None, which stands for the device's default queue"};
    case Parameter::Kind::pipe: break;
  }
  throw Error{Reason::argument_type, "a pipe can be passed only from C++"};
}

/// The launch itself converts plain numbers. Whatever else there is, the package packs.
Argument Arguments::convert_value(std::size_t index, nb::handle value) const {
  const Type& type = signature_.parameters[index].type;
  if (type.kind == Type::Kind::number && type.lanes == 1) {
    if (PyFloat_CheckExact(value.ptr()) && is_real(type.scalar))
      return PyFloat_AsDouble(value.ptr());
    if (std::int64_t integer = 0; PyLong_CheckExact(value.ptr()) && nb::try_cast(value, integer))
      return integer;
  }
  const auto packed = nb::cast<nb::bytes>(self_.attr("_pack")(index, value));
  return Argument::from_bytes(bytes_of(packed));
}

void Arguments::add_array(std::size_t index, nb::handle array) {
  const Parameter& parameter = signature_.parameters[index];
  const bool writes = parameter.kind == Parameter::Kind::global_pointer && !parameter.is_const;
  Operand operand = Operand::of_array(array, bound_.device, writes ? Use::read_write : Use::read);
  if (!operand.dtype.is(bound_.accepted[index])) {
    self_.attr("_check_elements")(index, operand.dtype);
    bound_.accepted[index] = operand.dtype;
  }
  if (const Type& type = parameter.type; type.size != 0 && operand.size % type.size != 0) {
    throw Error{Reason::argument_value,
                formatted("the array's {} bytes are no whole number of {}, which has {}{}",
                          operand.size, type.name, type.size,
                          type.lanes == 3 ? "; give each vector room for a fourth lane" : "")};
  }
  operand.alignment = std::max<std::uint64_t>(parameter.type.alignment, 1);
  buffers_.emplace_back(arguments_.size(), work_.operands.size());
  work_.operands.push_back(std::move(operand));
}

const std::vector<Argument>& Arguments::finish() {
  for (const auto& [argument, operand] : buffers_)
    arguments_[argument] = work_.operands[operand].buffer;
  return arguments_;
}

}  // namespace koine::python
