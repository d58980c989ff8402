#include "runtime/program/cache.hpp"

#include <koine/cache.hpp>

namespace koine {

CacheInfo cache_info() { return detail::Cache::from_environment().info(); }

void clear_cache() { detail::Cache::from_environment().clear(); }

}  // namespace koine
