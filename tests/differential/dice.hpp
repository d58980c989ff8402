#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>

namespace koine::differential {

/// The same throws from the same seed everywhere, which the standard's distributions do not
/// promise.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_{seed} {}

  std::uint64_t bits() { return engine_(); }
  unsigned below(std::size_t count) { return static_cast<unsigned>(engine_() % count); }
  bool one_in(unsigned count) { return below(count) == 0; }

  template <class Items>
  const auto& among(const Items& items) {
    return *(items.begin() + below(items.size()));
  }
  const char* among(std::initializer_list<const char*> words) { return among<>(words); }

 private:
  std::mt19937_64 engine_;
};

}  // namespace koine::differential
