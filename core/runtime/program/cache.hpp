#pragma once

#include <cstdint>
#include <filesystem>
#include <koine/cache.hpp>
#include <optional>
#include <string>

#include "module/module.hpp"

namespace koine::detail {

/// Modules on disk, shared by any number of processes with no locks. An entry is a checksum, its
/// key, the working folder and the module, renamed into place. A cache that cannot be read or
/// written only misses. Sixteen subfolders share the limit, so a store looks at few entries.
class Cache {
 public:
  static Cache from_environment();
  Cache(std::filesystem::path folder, std::uint64_t limit);

  /// Only a module whose dependencies are as they were. `key` is a `content_hash`.
  std::optional<module::Module> find(const std::string& key) const;
  void store(const std::string& key, const module::Module& module) const;

  /// Any bytes, which are taken to depend on no file. Empty if there are none.
  std::string find_note(const std::string& key) const;
  void store_note(const std::string& key, std::string_view note) const;

  CacheInfo info() const;
  void clear() const;

 private:
  std::filesystem::path path_of(const std::string& key) const;

  std::filesystem::path folder_;  ///< Empty if there is no cache.
  std::uint64_t limit_;
};

}  // namespace koine::detail
