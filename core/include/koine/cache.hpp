#pragma once

#include <cstdint>
#include <filesystem>
#include <koine/detail/handle.hpp>

namespace koine {

/// The cache of built programs. `KOINE_CACHE_DIR` moves it and `KOINE_CACHE_MB` bounds it.
struct CacheInfo {
  std::filesystem::path
      folder;  ///< Empty if there is no place for it that only this user can write.
  std::uint64_t entries = 0;
  std::uint64_t size = 0;  ///< In bytes, as is the limit.
  std::uint64_t limit = 0;
};

KOINE_API CacheInfo cache_info();

/// Safe while other processes build.
KOINE_API void clear_cache();

}  // namespace koine
