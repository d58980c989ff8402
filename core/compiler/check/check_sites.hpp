#pragma once

#include <map>
#include <string>

#include "compiler/ir/program.hpp"
#include "module/module.hpp"

namespace koine::compiler {

/// Fills in `module::Checks`, and makes the calls that report a failure.
class CheckSites {
 public:
  using Kind = module::Checks::Site::Kind;

  /// All are `ulong` values but `object`, a `uint`.
  struct Access {
    ir::Expression object, offset, size, object_size;
  };

  CheckSites(ir::Program& program, module::Module& module) : program_{program}, module_{module} {}

  /// Its number in `module::Checks::objects`.
  std::uint32_t object(const std::string& name, const ir::Type* element);

  /// An `int`, which is 1 if the access turns out to be allowed after all.
  ir::Expression report(Kind kind, ir::Location where, const std::string& text, Access access);
  /// It is the call that `report` gave for an assertion.
  bool is_of_assertion(const ir::Expression& node) const;

 private:
  std::uint32_t string_number(const std::string& text);

  ir::Program& program_;
  module::Module& module_;
  std::map<std::string, std::uint32_t> strings_;
  std::map<std::pair<std::string, std::uint64_t>, std::uint32_t> objects_;
};

}  // namespace koine::compiler
