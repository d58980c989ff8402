#include "compiler/check/check_sites.hpp"

#include "compiler/ir/build.hpp"
#include "compiler/ir/query.hpp"

namespace koine::compiler {

std::uint32_t CheckSites::object(const std::string& name, const ir::Type* element) {
  const std::uint64_t size = std::max<std::uint64_t>(element->innermost()->size(), 1);
  const auto [known, is_new] = objects_.try_emplace({name, size}, objects_.size());
  if (is_new) module_.checks.objects.push_back({name, size});
  return known->second;
}

std::uint32_t CheckSites::string_number(const std::string& text) {
  const auto [known, is_new] = strings_.try_emplace(text, module_.strings.size());
  if (is_new) module_.strings.push_back(text);
  return known->second;
}

ir::Expression CheckSites::report(Kind kind, ir::Location where, const std::string& text,
                                  Access access) {
  std::vector<module::Checks::Site>& sites = module_.checks.sites;
  std::vector<ir::Expression> operands = ir::list(
      ir::constant(program_.types.scalar(Scalar::u32), std::ssize(sites)), std::move(access.object),
      std::move(access.offset), std::move(access.size), std::move(access.object_size));
  where = program_.source_map->resolved(where);
  sites.push_back(
      {kind, string_number(program_.files[where.file]), string_number(text), where.line});

  const auto define = [](ir::Function& helper) {
    helper.inlining = ir::Function::Inlining::never;
    helper.is_cold = true;
    helper.body.push_back(ir::return_value(
        ir::builtin("koine_report_failure", helper.result, ir::values_of(helper.parameters))));
  };
  ir::Function* helper =
      program_.helper("fail", program_.types.scalar(Scalar::i32), ir::types_of(operands), define);
  return ir::call(helper, std::move(operands));
}

bool CheckSites::is_of_assertion(const ir::Expression& node) const {
  return ir::is_report(node) &&
         module_.checks.sites[node[0].as<ir::Integer>()->bits].kind == Kind::assertion;
}

}  // namespace koine::compiler
