// Sources, programs, binaries and kernels.

#include <algorithm>

#include "bindings.hpp"
#include "support/formatted.hpp"

namespace koine::python {
namespace {

std::string string_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

nb::dict describe_type(const Type& type, const Signature& signature) {
  constexpr std::array kinds{"number", "record", "pointer", "opaque"};
  nb::dict facts;
  facts["kind"] = kinds.at(static_cast<std::size_t>(type.kind));
  facts["name"] = type.name;
  facts["scalar"] = static_cast<int>(type.scalar);
  facts["lanes"] = type.lanes;
  facts["size"] = type.size;
  nb::list fields;
  const auto record = std::ranges::find_if(
      signature.records, [&](const Record& known) { return known.type.name == type.name; });
  if (type.kind == Type::Kind::record && record != signature.records.end()) {
    for (const Field& field : record->fields) {
      fields.append(nb::make_tuple(field.name, describe_type(field.type, signature), field.offset,
                                   field.extents));
    }
  }
  facts["fields"] = fields;
  facts["is_union"] = !fields.empty() && record->is_union;
  return facts;
}

nb::list describe_parameters(const BoundKernel& bound) {
  constexpr std::array kinds{"value", "global",  "constant", "local",
                             "image", "sampler", "pipe",     "queue"};
  const Signature& signature = bound.kernel.signature();
  nb::list parameters;
  for (const Parameter& parameter : signature.parameters) {
    const bool writes =
        parameter.kind == Parameter::Kind::image
            ? parameter.is_written
            : parameter.kind == Parameter::Kind::global_pointer && !parameter.is_const;
    parameters.append(
        nb::make_tuple(parameter.name, kinds.at(static_cast<std::size_t>(parameter.kind)),
                       parameter.spelling, writes, describe_type(parameter.type, signature)));
  }
  return parameters;
}

/// By name: the template's parameters, and the kernel's.
nb::dict describe_templates(const Program& program) {
  nb::dict templates;
  for (const KernelTemplate& each : program.templates()) {
    nb::list own;
    for (const auto& [name, is_type, is_optional] : each.template_parameters)
      own.append(nb::make_tuple(name, is_type, is_optional));
    nb::list parameters;
    for (const auto& [name, is_pointer, index] : each.parameters)
      parameters.append(nb::make_tuple(name, is_pointer, index));
    templates[each.name.c_str()] = nb::make_tuple(own, parameters);
  }
  return templates;
}

/// `keywords` may be null.
void launch(nb::handle self, const nb::tuple& positional, nb::handle keywords) {
  const BoundKernel& bound = BoundKernel::of(self);
  if (positional.empty()) {
    throw Error{Error::Reason::argument_count,
                formatted("cannot launch '{}': the global size comes first", bound.kernel.name())};
  }
  const nb::object named =
      keywords.is_valid() ? nb::steal(PyDict_Copy(keywords.ptr())) : nb::object{};
  const auto take = [&](const char* name) -> nb::object {
    nb::object value =
        nb::borrow(named.is_valid() ? PyDict_GetItemString(named.ptr(), name) : nullptr);
    if (!value.is_valid()) return nb::none();
    nb::del(named[name]);
    return value;
  };
  const Range range = range_of(positional[0], take("local"), take("offset"));
  Work work{bound.device, take("queue")};
  Arguments arguments{self, work};
  arguments.add_all(positional, 1, named);
  const auto issue = [&](const Queue& on) { on.launch(bound.kernel, range, arguments.finish()); };
  work.run(std::ref(issue), self);
}

/// The type's own slot, which is faster than a bound `__call__`.
PyObject* call_kernel(PyObject* self, PyObject* positional, PyObject* keywords) noexcept {
  try {
    launch(self, nb::borrow<nb::tuple>(positional), keywords);
    return nb::none().release().ptr();
  } catch (...) {
    raise_current_failure();
    return nullptr;
  }
}

void bind_sources(nb::module_& module) {
  nb::class_<Source>{module, "Source"}
      .def("__init__",
           [](Source* self, const nb::bytes& name, const nb::bytes& text) {
             new (self) Source{string_of(name), string_of(text)};
           })
      .def_static("from_file",
                  [](const nb::bytes& path) { return Source::from_file(string_of(path)); });

  nb::class_<BuildOptions>{module, "Options"}
      .def(nb::init<std::string_view>())
      .def("add", [](BuildOptions& self, const nb::bytes& word) { self.add(string_of(word)); })
      .def("header", [](BuildOptions& self, std::string name, std::string text) {
        self.header(std::move(name), std::move(text));
      });
}

void bind_binaries(nb::module_& module) {
  nb::class_<Binary>{module, "Binary"}
      .def_static(
          "compile",
          [](const Source& source, const std::vector<std::string>& targets,
             const BuildOptions& options, bool keeps_source) {
            return Binary::compile({source}, targets, options,
                                   keeps_source ? Keep::code_and_source : Keep::code);
          },
          Unlocked{})
      .def_static("from_bytes",
                  [](const nb::bytes& bytes) { return Binary::from_bytes(bytes_of(bytes)); })
      .def_static("from_file",
                  [](const nb::bytes& path) { return Binary::from_file(string_of(path)); })
      .def("bytes",
           [](const Binary& self) { return nb::bytes{self.bytes().data(), self.bytes().size()}; })
      .def("save", [](const Binary& self, const nb::bytes& path) { self.save(string_of(path)); })
      .def("targets", [](const Binary& self) {
        nb::list targets;
        for (const BinaryInfo::Code& code : self.info().codes) targets.append(code.target);
        return targets;
      });
}

}  // namespace

void bind_programs(nb::module_& module) {
  bind_sources(module);
  bind_binaries(module);

  nb::class_<Program>{module, "Program"}
      .def_static(
          "from_source",
          [](const Device& device, const Source& source, const BuildOptions& options) {
            return Program::from_sources(device, {source}, options);
          },
          Unlocked{})
      .def_static("from_binary", &Program::from_binary, Unlocked{})
      .def(
          "binary",
          [](const Program& self, bool keeps_source) {
            return self.binary(keeps_source ? Keep::code_and_source : Keep::code);
          },
          Unlocked{})
      .def("warnings", [](const Program& self) { return text_of(self.warnings()); })
      .def("vendor_compiler",
           [](const Program& self) { return text_of(self.vendor_compiler().string()); })
      .def("templates", describe_templates)
      .def("kernel_names", [](const Program& self) {
        nb::list names;
        for (const Signature& signature : self.signatures()) names.append(signature.name);
        return names;
      });

  static const std::array<PyType_Slot, 2> slots{
      {{Py_tp_call, reinterpret_cast<void*>(call_kernel)}}};
  nb::class_<BoundKernel>{module, "Kernel", nb::type_slots(slots.data())}
      .def("__init__",
           [](BoundKernel* self, const Program& program, std::string_view name) {
             new (self) BoundKernel{without_gil([&] { return program.kernel(name); })};
           })
      .def("_parameters", describe_parameters)
      .def("_max_group_size",
           [](const BoundKernel& self) { return self.kernel.info().max_group_size; })
      .def("_required_group_size",
           [](const BoundKernel& self) { return self.kernel.signature().required_group_size; })
      .def("_is_settled", [](const BoundKernel& self) { return self.kernel.is_settled(); });
}

}  // namespace koine::python
