#pragma once

#include <cstdint>
#include <vector>

namespace koine::bench {

/// Another library's algorithms on 32-bit words. It is a module of its own, because building one
/// takes longer than all of the benchmarks. Every call waits for its work.
class Rival {
 public:
  using Words = std::vector<std::uint32_t>;

  virtual ~Rival() = default;
  /// Makes ready for the next of the three below, outside its time.
  virtual void prepare() = 0;
  virtual std::uint32_t reduce() = 0;
  virtual void exclusive_scan() = 0;
  virtual void sort() = 0;
  virtual Words output() = 0;
};

/// The module's `koine_make_rival`; the caller owns the result.
using MakeRival = Rival*(const char* device_name, const Rival::Words& input);

}  // namespace koine::bench
