#pragma once

#include <cstdint>
#include <vector>

namespace koine::bench {

using Words = std::vector<std::uint32_t>;

/// The algorithms that only some rivals have. Every call waits for its work.
class FurtherRival {
 public:
  virtual ~FurtherRival() = default;
  /// Of the input and a copy of it.
  virtual std::uint32_t dot_product() = 0;
  virtual void copy_those_below(std::uint32_t limit) = 0;
  virtual void set_segments(const Words& offsets) = 0;
  virtual void sum_segments() = 0;
  virtual void sort_bits(int first, int end) = 0;
  virtual Words output() = 0;
};

/// Another library's algorithms on 32-bit words. It is a module of its own, because building one
/// takes longer than all of the benchmarks. Every call waits for its work.
class Rival {
 public:
  virtual ~Rival() = default;
  /// Makes ready for the next of the three below, outside its time.
  virtual void prepare() = 0;
  virtual std::uint32_t reduce() = 0;
  virtual void exclusive_scan() = 0;
  virtual void sort() = 0;
  virtual Words output() = 0;
  /// Null if it lacks them.
  virtual FurtherRival* further() { return nullptr; }
};

/// The module's `koine_make_rival`; the caller owns the result.
using MakeRival = Rival*(const char* device_name, const Words& input);

}  // namespace koine::bench
