#pragma once

#include <clang/Sema/ExternalSemaSource.h>

namespace koine::compiler {

/// The functions that `assert` stands for, without and with `NDEBUG`. Each takes a `bool`.
constexpr const char* active_assertion = "__koine_assert";
constexpr const char* idle_assertion = "__koine_no_assert";

/// Gives `assert` and AMD's media functions a meaning only where the source has given them none:
/// OpenCL C leaves the names free, and many kernels define their own.
class FreeNames final : public clang::ExternalSemaSource {
 public:
  bool LookupUnqualified(clang::LookupResult& result, clang::Scope* scope) override;
};

}  // namespace koine::compiler
