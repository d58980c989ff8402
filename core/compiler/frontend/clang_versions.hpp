#pragma once

// Where the interfaces of Clang 19 and Clang 22 differ.

#include <clang/AST/Attr.h>
#include <clang/Basic/Builtins.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Basic/Version.h>
#include <clang/Frontend/CompilerInstance.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <array>
#include <cstdint>

namespace koine::compiler {

#if CLANG_VERSION_MAJOR >= 22

using KernelAttribute = clang::DeviceKernelAttr;
using TargetBuiltins = llvm::SmallVector<clang::Builtin::InfosShard>;

inline clang::TargetInfo* target_for(clang::DiagnosticsEngine& diagnostics,
                                     const std::shared_ptr<clang::TargetOptions>& options) {
  return clang::TargetInfo::CreateTargetInfo(diagnostics, *options);
}

inline clang::DiagnosticOptions& as_passed(clang::DiagnosticOptions& options) { return options; }

template <class Sizes>
std::array<std::uint32_t, 3> dimensions_of(const Sizes& sizes, const clang::ASTContext& context) {
  const auto value = [&](const clang::Expr* size) {
    return static_cast<std::uint32_t>(size->EvaluateKnownConstInt(context).getZExtValue());
  };
  return {value(sizes.getXDim()), value(sizes.getYDim()), value(sizes.getZDim())};
}

inline std::string assembly_text_of(const clang::GCCAsmStmt& statement) {
  return statement.getAsmString();
}

/// `clang` takes over the consumer.
inline void connect(clang::CompilerInstance& clang, clang::DiagnosticConsumer* consumer,
                    llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files) {
  clang.setVirtualFileSystem(std::move(files));
  clang.createDiagnostics(consumer);
  clang.createFileManager();
}

#else

using KernelAttribute = clang::OpenCLKernelAttr;
using TargetBuiltins = llvm::ArrayRef<clang::Builtin::Info>;

inline clang::TargetInfo* target_for(clang::DiagnosticsEngine& diagnostics,
                                     const std::shared_ptr<clang::TargetOptions>& options) {
  return clang::TargetInfo::CreateTargetInfo(diagnostics, options);
}

inline clang::DiagnosticOptions* as_passed(clang::DiagnosticOptions& options) { return &options; }

template <class Sizes>
std::array<std::uint32_t, 3> dimensions_of(const Sizes& sizes,
                                           const clang::ASTContext& /*context*/) {
  return {sizes.getXDim(), sizes.getYDim(), sizes.getZDim()};
}

inline std::string assembly_text_of(const clang::GCCAsmStmt& statement) {
  return statement.getAsmString()->getString().str();
}

/// `clang` takes over the consumer.
inline void connect(clang::CompilerInstance& clang, clang::DiagnosticConsumer* consumer,
                    llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files) {
  clang.createDiagnostics(consumer);
  clang.createFileManager(std::move(files));
}

#endif

}  // namespace koine::compiler
