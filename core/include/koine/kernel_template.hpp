#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace koine {

/// A C++ kernel that is a template. `Program::kernel` takes its name with arguments, as in
/// `axpy<double>`.
struct KernelTemplate {
  struct TemplateParameter {
    std::string name;
    bool is_type = true;       ///< False for a number or a template.
    bool is_optional = false;  ///< It has a default, or is a pack.
  };

  struct Parameter {
    std::string name;
    bool is_pointer = false;
    /// The index of the template parameter that is its type, or the type that it points to.
    std::optional<std::uint32_t> template_parameter;
  };

  std::string name;  ///< With its namespaces.
  std::vector<TemplateParameter> template_parameters;
  std::vector<Parameter> parameters;
};

}  // namespace koine
