#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include <set>
#include <vector>

#include "module/request.hpp"

namespace koine::compiler {

/// The disk, noting what Clang reads and what it looks for in vain, so that a cached module can
/// tell when it is out of date. Paths stay as Clang asked for them, relative ones too.
class RecordingFiles : public llvm::vfs::ProxyFileSystem {
 public:
  RecordingFiles() : ProxyFileSystem{llvm::vfs::getRealFileSystem()} {}

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override;
  llvm::ErrorOr<std::string> getCurrentWorkingDirectory() const override;

  const std::vector<module::Dependency>& dependencies() const { return dependencies_; }

 private:
  void record(module::Dependency dependency);

  std::vector<module::Dependency> dependencies_;
  std::set<std::pair<module::Dependency::Kind, std::string>> recorded_;
};

/// Where `with_clang_headers` puts Clang's own OpenCL header, and those of core/kernel_headers.
inline constexpr const char* clang_header_folder = "/<koine>";

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> with_clang_headers(
    llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> disk);

/// A disk with only these files: see support/kept_files.hpp.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> disk_holding(const std::vector<Source>& files);

}  // namespace koine::compiler
