#include "compiler/frontend/dialect_target.hpp"

#include <clang/Basic/TargetInfo.h>
#include <clang/Basic/TargetOptions.h>
#include <clang/Frontend/CompilerInstance.h>
#include <llvm/ADT/StringExtras.h>

#include "compiler/frontend/clang_versions.hpp"

namespace koine::compiler {
namespace {

/// SPIR's own class is private to Clang, so this copies its data and asks it the rest.
class DialectTarget final : public clang::TargetInfo {
 public:
  DialectTarget(clang::TargetInfo& spir, const std::string& amd_processor)
      : TargetInfo{spir}, spir_{&spir} {
    clang::CompilerInvocation defaults;
    clang::DiagnosticsEngine quiet{new clang::DiagnosticIDs,
                                   as_passed(defaults.getDiagnosticOpts()),
                                   new clang::IgnoringDiagConsumer};
    amd_options_->Triple = "amdgcn-amd-amdhsa";
    // Clang may not know the processor.
    for (const std::string& processor : {amd_processor, std::string{}}) {
      amd_options_->CPU = processor;
      amd_ = target_for(quiet, amd_options_);
      if (amd_) break;
    }
    getTargetOpts().FeatureMap = amd_options_->FeatureMap;
    NoAsmVariants = true;
  }

  clang::TargetInfo* amd() const { return amd_.get(); }

  bool validateAsmConstraint(const char*& name, ConstraintInfo& info) const override {
    if (!llvm::StringRef{"bcdfhlq"}.contains(*name))
      return *name == 'C' || amd_->validateAsmConstraint(name, info);
    info.setAllowsRegister();
    return true;
  }
  bool isValidGCCRegisterName(llvm::StringRef name) const override {
    return !name.empty() && llvm::isAlpha(name.front()) && amd_->isValidGCCRegisterName(name);
  }
  clang::LangAS getOpenCLBuiltinAddressSpace(unsigned space) const override {
    return amd_->getOpenCLBuiltinAddressSpace(space);
  }

  void getTargetDefines(const clang::LangOptions& options,
                        clang::MacroBuilder& macros) const override {
    spir_->getTargetDefines(options, macros);
  }
  TargetBuiltins getTargetBuiltins() const override { return {}; }
  BuiltinVaListKind getBuiltinVaListKind() const override { return spir_->getBuiltinVaListKind(); }
  std::string_view getClobbers() const override { return {}; }
  bool hasInt128Type() const override { return spir_->hasInt128Type(); }
  bool hasBitIntType() const override { return spir_->hasBitIntType(); }
  bool useFP16ConversionIntrinsics() const override { return spir_->useFP16ConversionIntrinsics(); }
  clang::CallingConv getDefaultCallingConv() const override {
    return spir_->getDefaultCallingConv();
  }
  CallingConvCheckResult checkCallingConvention(clang::CallingConv convention) const override {
    return spir_->checkCallingConvention(convention);
  }

 protected:
  llvm::ArrayRef<const char*> getGCCRegNames() const override { return {}; }
  llvm::ArrayRef<GCCRegAlias> getGCCRegAliases() const override { return {}; }

 private:
  llvm::IntrusiveRefCntPtr<clang::TargetInfo> spir_;
  std::shared_ptr<clang::TargetOptions> amd_options_ = std::make_shared<clang::TargetOptions>();
  llvm::IntrusiveRefCntPtr<clang::TargetInfo> amd_;
};

}  // namespace

void add_vendors_to_target(clang::CompilerInstance& clang, const std::string& amd_processor) {
  const auto target = llvm::makeIntrusiveRefCnt<DialectTarget>(clang.getTarget(), amd_processor);
  clang.setAuxTarget(target->amd());
  clang.setTarget(target.get());
}

}  // namespace koine::compiler
