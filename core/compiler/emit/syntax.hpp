#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "compiler/emit/inventory.hpp"
#include "compiler/emit/namer.hpp"
#include "compiler/options.hpp"

namespace koine::compiler {

/// Where OpenCL C and C++ are spelled differently. `half` is a 16-bit unsigned integer in both.
class Syntax {
 public:
  /// The text on either side of a list of operands.
  struct Brackets {
    std::string open;
    std::string_view close;
  };

  explicit Syntax(const Namer& names) : names_{names} {}
  Syntax(const Syntax&) = delete;
  Syntax& operator=(const Syntax&) = delete;
  virtual ~Syntax() = default;

  /// `global float (*name)[4]`; with no name, the type as a cast has it.
  std::string declarator(const ir::Type* type, ir::Qualifiers qualifiers, std::string name) const;
  std::string type(const ir::Type* type) const { return declarator(type, {}, ""); }

  virtual module::CodeUnit::Format format() const = 0;
  virtual std::string preamble(const Inventory& inventory, const Options& options) const = 0;
  virtual std::string_view postamble() const = 0;
  virtual std::string forward_declaration(const ir::Record* record) const = 0;
  virtual std::string function_prefix(const ir::Function& function) const = 0;
  virtual std::string_view variable_prefix(const ir::Variable& variable) const = 0;
  virtual std::string_view restrict_keyword() const = 0;

  virtual std::string_view long_suffix() const = 0;
  /// For a value of a vector or record type.
  virtual Brackets literal(const ir::Type* type) const = 0;
  /// What stands between those brackets, or between braces, to make zeros.
  virtual std::string_view zeros() const = 0;
  virtual std::string lanes(const ir::Type* vector, const ir::Swizzle& swizzle) const = 0;

 protected:
  const Namer& names() const { return names_; }
  /// `ushort4` for `half4`.
  static std::string storage_name(const ir::Type* number);
  static std::string lane_names(const ir::Type* vector, std::span<const std::uint8_t> lanes);

  virtual std::string number_type(const ir::Type* number) const = 0;
  virtual std::string qualifier_words(ir::Qualifiers qualifiers) const = 0;
  virtual bool has_generic_pointers() const = 0;

 private:
  const Namer& names_;
};

std::unique_ptr<Syntax> opencl_syntax(const Namer& names);
std::unique_ptr<Syntax> cpp_syntax(const Namer& names);

}  // namespace koine::compiler
