#include "compiler/emit/namer.hpp"

#include <algorithm>
#include <cctype>

#include "compiler/emit/reserved_names.hpp"
#include "support/formatted.hpp"
#include "support/instance_names.hpp"

namespace koine::compiler {
namespace {

/// `koine_sqrt_float4`: Koine's functions are overloaded, and OpenCL C's are not.
std::string with_types(const ir::Function& function) {
  std::string name = function.name.starts_with("koine_") ? function.name : "koine_" + function.name;
  if (function.parameters.empty() || function.parameters[0]->ambient) return name;
  const ir::Type* first = function.parameters[0]->type;
  if (first->is_pointer()) first = first->element;
  if (!first->is_number()) return name;
  name += "_" + ir::type_name(first);
  const bool tells_result = function.name == "convert" || function.name == "reinterpret";
  return tells_result && function.result->is_number()
             ? name + "_to_" + ir::type_name(function.result)
             : name;
}

}  // namespace

Namer::Namer(const Inventory& inventory, const Target& target)
    : inventory_{inventory}, target_{target} {
  visible_.names.insert(inventory.names_in_expressions.begin(),
                        inventory.names_in_expressions.end());
  for (const ir::Variable* variable : inventory.statics) {
    variables_[variable] = issue_global(variable->name, variable->origin);
  }
  for (const ir::Function* function : inventory.functions) {
    const bool is_library =
        function->origin == ir::Origin::koine && function->role == ir::Function::Role::helper;
    const std::string name = is_library                  ? with_types(*function)
                             : function->shadows_builtin ? function->name + "_"
                                                         : function->name;
    functions_[function] = issue_global(name, function->origin);
  }

  Taken type_names;
  for (const ir::Record* record : inventory.records) {
    // It yields to variables: in C a tag may share a name with one.
    records_[record].name = issue_global(record->name, ir::Origin::koine);
    type_names.names.insert(records_[record].name);
  }
  for (const ir::Record* record : inventory.records) {
    Taken taken;
    for (const ir::Field& field : record->fields) {
      std::string stem = legal(field.name);
      while (type_names.names.contains(stem)) stem += '_';
      records_[record].fields.push_back(issue(stem, taken, false));
    }
  }
}

std::string Namer::legal(const std::string& name) const {
  std::string ascii;
  for (const char character : as_identifier(name)) {
    const auto byte = static_cast<unsigned char>(character);
    ascii += std::isalnum(byte) != 0 || byte == '_' ? std::string{character}
                                                    : formatted("x{:02x}", byte);
  }
  if (has_reserved_prefix(ascii, target_)) return "user_" + ascii;
  return is_reserved(ascii, target_) ? ascii + "_" : ascii;
}

std::string Namer::issue(const std::string& stem, Taken& taken, bool yields_to_user) const {
  std::string name = stem;
  while (taken.names.contains(name) ||
         ((yields_to_user || name != stem) && inventory_.user_names.contains(name))) {
    name = formatted("{}{}{}", stem, stem.ends_with('_') ? "" : "_", ++taken.numbered[stem]);
  }
  taken.names.insert(name);
  return name;
}

std::string Namer::issue_global(const std::string& name, ir::Origin origin) {
  const std::string stem = legal(name);
  return issue(inventory_.names_in_bodies.contains(stem) ? stem + "_" : stem, visible_,
               origin != ir::Origin::user);
}

const std::string& Namer::of_label(const std::string& label) {
  std::string& name = labels_[label];
  if (name.empty()) name = issue(legal(label), label_names_, false);
  return name;
}

const std::string& Namer::declare(const ir::Variable* variable) {
  std::string stem = legal(variable->name);
  const auto numbered = visible_.numbered.find(stem);
  const unsigned numbered_before = numbered != visible_.numbered.end() ? numbered->second : 0;
  const bool yields_to_user = variable->origin != ir::Origin::user && yields_in_function_;
  std::string& name = variables_[variable] = issue(stem, visible_, yields_to_user);
  scoped_.push_back({name, std::move(stem), numbered_before});
  return name;
}

Namer::Scope::~Scope() {
  for (; namer_.scoped_.size() > outer_count_; namer_.scoped_.pop_back()) {
    const ScopedName& ended = namer_.scoped_.back();
    namer_.visible_.names.erase(ended.name);
    if (const auto numbered = namer_.visible_.numbered.find(ended.stem);
        numbered != namer_.visible_.numbered.end()) {
      numbered->second = ended.numbered_before;
    }
  }
}

}  // namespace koine::compiler
