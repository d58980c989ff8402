#include "compiler/frontend/recording_files.hpp"

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Path.h>

#include "compiler/embedded.hpp"
#include "compiler/frontend/free_names.hpp"
#include "compiler/limits.hpp"
#include "support/formatted.hpp"
#include "support/hash.hpp"
#include "support/kept_files.hpp"

namespace koine::compiler {
namespace {

/// The very bytes that were hashed, whatever happens to the file afterwards.
class Snapshot : public llvm::vfs::File {
 public:
  Snapshot(const llvm::vfs::Status& status, std::unique_ptr<llvm::MemoryBuffer> bytes)
      : status_{llvm::vfs::Status::copyWithNewSize(status, bytes->getBufferSize())},
        bytes_{std::move(bytes)} {}

  llvm::ErrorOr<llvm::vfs::Status> status() override { return status_; }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine& name,
                                                               std::int64_t /*size*/,
                                                               bool /*terminated*/,
                                                               bool /*is_volatile*/) override {
    return llvm::MemoryBuffer::getMemBufferCopy(bytes_->getBuffer(), name);
  }
  std::error_code close() override { return {}; }

 private:
  llvm::vfs::Status status_;
  std::unique_ptr<llvm::MemoryBuffer> bytes_;
};

/// Paths mean what they meant when the files were kept, although the links in them are gone.
class KeptFiles : public llvm::vfs::FileSystem {
 public:
  explicit KeptFiles(std::vector<Source> files) : texts_{std::move(files)} {
    for (const auto& [name, bytes] : texts_) {
      if (llvm::StringRef path = name; path.consume_front(kept::absence_note)) {
        absent_.insert(tidied(path));
      }
      if (kept::is_note(name)) continue;
      const File own{bytes, files_.size()};
      const File& alike = by_seeming_path_.try_emplace(as_it_seems(name), own).first->second;
      files_.try_emplace(tidied(name), alike.bytes == own.bytes ? alike : own);
    }
    std::uint64_t next_number = files_.size();
    for (const auto& [name, first] : texts_) {
      llvm::StringRef path = name;
      if (!path.consume_front(kept::identity_note)) continue;
      const auto file = files_.find(tidied(path));
      const auto same = files_.find(tidied(first));
      if (file == files_.end() || same == files_.end()) continue;
      file->second.number = file == same ? next_number++ : same->second.number;
    }
  }

  /// Whatever is no file may be a folder on the way to one.
  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override {
    using llvm::sys::fs::file_type;
    const File* file = find(path.str());
    const llvm::sys::fs::UniqueID id{
        file != nullptr ? file_device : folder_device,
        file != nullptr ? file->number : std::uint64_t{llvm::hash_value(tidied(path.str()))}};
    return llvm::vfs::Status{path,
                             id,
                             {},
                             0,
                             0,
                             file != nullptr ? file->bytes.size() : 0,
                             file != nullptr ? file_type::regular_file : file_type::directory_file,
                             llvm::sys::fs::all_all};
  }

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(
      const llvm::Twine& path) override {
    const File* file = find(path.str());
    if (file == nullptr) return std::make_error_code(std::errc::no_such_file_or_directory);
    return std::make_unique<Snapshot>(*status(path), llvm::MemoryBuffer::getMemBuffer(file->bytes));
  }

  llvm::vfs::directory_iterator dir_begin(const llvm::Twine& /*folder*/,
                                          std::error_code& failure) override {
    failure = std::make_error_code(std::errc::not_supported);
    return {};
  }
  llvm::ErrorOr<std::string> getCurrentWorkingDirectory() const override { return "/<working>"; }
  std::error_code setCurrentWorkingDirectory(const llvm::Twine& /*folder*/) override { return {}; }

 private:
  struct File {
    llvm::StringRef bytes;
    std::uint64_t number;  ///< Paths of one file have one.
  };

  static constexpr std::uint64_t file_device = 1;
  static constexpr std::uint64_t folder_device = 2;

  static std::string without_dots(llvm::StringRef path, bool steps_back) {
    llvm::SmallString<256> result{path};
    llvm::sys::path::remove_dots(result, steps_back);
    return std::string{result};
  }
  static std::string tidied(llvm::StringRef path) { return without_dots(path, false); }
  /// What it would mean if there were no links.
  static std::string as_it_seems(llvm::StringRef path) { return without_dots(path, true); }

  const File* find(llvm::StringRef path) const {
    if (const auto exact = files_.find(tidied(path)); exact != files_.end()) return &exact->second;
    const auto alike = by_seeming_path_.find(as_it_seems(path));
    return alike != by_seeming_path_.end() && !absent_.contains(tidied(path)) ? &alike->second
                                                                              : nullptr;
  }

  std::vector<Source> texts_;
  llvm::StringMap<File> files_;
  llvm::StringMap<File> by_seeming_path_;
  llvm::StringSet<> absent_;
};

using DependencyKind = module::Dependency::Kind;

}  // namespace

llvm::ErrorOr<llvm::vfs::Status> RecordingFiles::status(const llvm::Twine& path) {
  auto found = ProxyFileSystem::status(path);
  if (!found || !found->isDirectory()) {
    record({found ? DependencyKind::no_folder : DependencyKind::absent, path.str()});
  }
  return found;
}

llvm::ErrorOr<std::string> RecordingFiles::getCurrentWorkingDirectory() const {
  // A folder that has been deleted has no path, and Clang does not expect that.
  const auto folder = ProxyFileSystem::getCurrentWorkingDirectory();
  return folder ? *folder : "/proc/self/cwd";
}

llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> RecordingFiles::openFileForRead(
    const llvm::Twine& path) {
  const auto found = ProxyFileSystem::status(path);
  if (!found || found->isDirectory()) {
    record({found ? DependencyKind::folder : DependencyKind::absent, path.str()});
    return found ? std::make_error_code(std::errc::is_a_directory) : found.getError();
  }
  // Reading a pipe or a device might never end.
  if (!found->isRegularFile()) return std::make_error_code(std::errc::not_supported);
  if (found->getSize() > limits::source_bytes)
    return std::make_error_code(std::errc::file_too_large);

  auto bytes = getUnderlyingFS().getBufferForFile(path, -1, true, /*IsVolatile=*/true);
  if (!bytes) return bytes.getError();
  record({.path = path.str(), .identity = content_hash((*bytes)->getBuffer())});
  return std::make_unique<Snapshot>(*found, std::move(*bytes));
}

void RecordingFiles::record(module::Dependency dependency) {
  if (dependency.path.starts_with(clang_header_folder)) return;
  if (recorded_.emplace(dependency.kind, dependency.path).second)
    dependencies_.push_back(std::move(dependency));
}

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> with_clang_headers(
    llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> disk) {
  auto headers = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  // First, since it gives them the working folder, whose drive is part of their paths on Windows.
  auto both = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(std::move(disk));
  both->pushOverlay(headers);
  // The specification makes NAN a constant expression, and Clang's is none.
  const std::string mended =
      formatted("{}#undef NAN\n#define NAN __builtin_nanf(\"\")\nvoid {}(bool), {}(bool);\n",
                embedded::opencl_c_base_h(), active_assertion, idle_assertion);
  const auto add = [&](llvm::StringRef name, llvm::StringRef text) {
    headers->addFile(llvm::Twine{clang_header_folder} + "/" + name, 0,
                     llvm::MemoryBuffer::getMemBufferCopy(text));
  };
  add("opencl-c-base.h", mended);
  for (const auto& [name, text] : embedded::kernel_headers()) add(name, text);
  return both;
}

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> disk_holding(const std::vector<Source>& files) {
  return llvm::makeIntrusiveRefCnt<KeptFiles>(files);
}

}  // namespace koine::compiler
