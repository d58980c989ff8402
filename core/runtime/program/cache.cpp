#include "runtime/program/cache.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <system_error>
#include <vector>

#include "module/codec.hpp"
#include "runtime/base/internals.hpp"
#include "support/environment.hpp"
#include "support/hash.hpp"
#include "support/os/files.hpp"
#include "support/os/paths.hpp"
#include "support/text.hpp"

namespace koine::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view cache_shards = "0123456789abcdef";

struct CacheFile {
  fs::file_time_type used;
  std::uint64_t size;
  fs::path path;
};

/// Files come and go meanwhile, so no failure counts.
std::vector<CacheFile> cache_files_in(const fs::path& shard) {
  std::vector<CacheFile> files;
  std::error_code failure;
  for (fs::directory_iterator it{shard, failure}, end; !failure && it != end;
       it.increment(failure)) {
    std::error_code gone;
    CacheFile file{it->last_write_time(gone), it->file_size(gone), it->path()};
    if (!gone) files.push_back(std::move(file));
  }
  return files;
}

/// The least recently used go first, and with them in time what killed writers left behind.
void evict(const fs::path& shard, std::uint64_t limit) {
  std::vector<CacheFile> files = cache_files_in(shard);
  std::ranges::sort(files, std::greater{}, &CacheFile::used);
  std::uint64_t total = 0;
  for (const CacheFile& file : files) {
    total += file.size;
    std::error_code gone;
    if (total > limit) fs::remove(file.path, gone);
  }
}

bool is_unchanged(const module::Dependency& dependency) {
  switch (dependency.kind) {
    case module::Dependency::Kind::contents:
      return content_hash(os::read_file(dependency.path)) == dependency.identity;
    case module::Dependency::Kind::absent: return !fs::exists(os::path_of(dependency.path));
    case module::Dependency::Kind::folder: return fs::is_directory(os::path_of(dependency.path));
    case module::Dependency::Kind::no_folder:
      return !fs::is_directory(os::path_of(dependency.path));
    case module::Dependency::Kind::tool:
      return os::file_identity(dependency.path) == dependency.identity;
  }
  return false;
}

/// What else decides a module that has looked for files: what relative paths meant, and which of
/// them were one file, as `#pragma once` asks.
std::string surroundings_of(const module::Module& module) {
  using Kind = module::Dependency::Kind;
  bool includes_files = false;
  std::map<std::string, std::size_t> files;
  std::string numbers;
  for (const auto& [kind, path, identity] : module.dependencies) {
    includes_files |= kind == Kind::contents || kind == Kind::absent;
    if (kind != Kind::contents) continue;
    const auto file = files.try_emplace(identity + os::file_identity(path), files.size()).first;
    numbers += formatted("{} ", file->second);
  }
  std::error_code deleted;
  return includes_files ? numbers + os::text_of(fs::current_path(deleted)) : "";
}

std::uint64_t cache_limit_from_environment() {
  std::uint32_t megabytes = 1024;
  if (const auto setting = environment("KOINE_CACHE_MB")) {
    const std::string_view digits = trimmed(*setting);
    const auto [end, failure] =
        std::from_chars(digits.data(), digits.data() + digits.size(), megabytes);
    if (failure != std::errc{} || end != digits.data() + digits.size()) {
      fail(Code::invalid_options, "KOINE_CACHE_MB is '{}', which is no number of megabytes",
           *setting);
    }
  }
  return std::uint64_t{megabytes} << 20;
}

}  // namespace

Cache Cache::from_environment() {
  fs::path root = os::path_of(environment("KOINE_CACHE_DIR").value_or(""));
  if (const fs::path usual = os::path_of(os::user_cache_folder()); root.empty() && !usual.empty()) {
    root = usual / "koine";
  }
  // A folder of our own, so that nothing else in the one we were given is ever removed.
  return {root.empty() ? root : root / "modules", cache_limit_from_environment()};
}

Cache::Cache(fs::path folder, std::uint64_t limit) : folder_{std::move(folder)}, limit_{limit} {
  if (!folder_.empty() && !os::make_private_folder(os::text_of(folder_))) folder_.clear();
}

fs::path Cache::path_of(const std::string& key) const { return folder_ / key.substr(0, 1) / key; }

std::string Cache::find_note(const std::string& key) const {
  if (folder_.empty() || limit_ == 0) return {};
  const std::string path = os::text_of(path_of(key));
  if (os::file_identity(path).empty()) return {};
  std::string bytes;
  ignoring_failure([&] { bytes = os::read_file(path, limit_); });
  const auto rest = std::string_view{bytes}.substr(std::min(content_hash_size, bytes.size()));
  if (!bytes.starts_with(content_hash(rest)) || !rest.starts_with(key)) return {};
  std::error_code read_only;
  fs::last_write_time(path_of(key), fs::file_time_type::clock::now(), read_only);
  return std::string{rest.substr(key.size())};
}

void Cache::store_note(const std::string& key, std::string_view note) const {
  if (folder_.empty()) return;
  ignoring_failure([&] {
    const std::string body = key + std::string{note};
    const fs::path path = path_of(key);
    const std::uint64_t share = limit_ / cache_shards.size();
    if (content_hash_size + body.size() > share ||
        !os::make_private_folder(os::text_of(path.parent_path()))) {
      return;
    }
    evict(path.parent_path(), share - content_hash_size - body.size());
    os::replace_file(os::text_of(path), {content_hash(body), body}, os::Readers::owner_only);
  });
}

std::optional<module::Module> Cache::find(const std::string& key) const {
  const std::string note = find_note(key);
  const std::size_t surroundings_end = note.find('\0');
  if (surroundings_end == note.npos) return std::nullopt;
  try {
    module::Module module =
        module::decode_module(std::string_view{note}.substr(surroundings_end + 1));
    const bool is_valid = note.compare(0, surroundings_end, surroundings_of(module)) == 0 &&
                          std::ranges::all_of(module.dependencies, is_unchanged);
    return is_valid ? std::optional{std::move(module)} : std::nullopt;
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

void Cache::store(const std::string& key, const module::Module& module) const {
  if (folder_.empty()) return;
  ignoring_failure([&] { store_note(key, surroundings_of(module) + '\0' + encode(module)); });
}

CacheInfo Cache::info() const {
  CacheInfo info{.folder = folder_, .limit = limit_};
  for (const char shard : folder_.empty() ? "" : cache_shards) {
    for (const CacheFile& file : cache_files_in(folder_ / std::string{shard})) {
      ++info.entries;
      info.size += file.size;
    }
  }
  return info;
}

void Cache::clear() const {
  for (const char shard : folder_.empty() ? "" : cache_shards) {
    evict(folder_ / std::string{shard}, 0);
  }
}

}  // namespace koine::detail
