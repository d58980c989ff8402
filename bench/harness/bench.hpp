#pragma once

// A benchmark measures Koine and a baseline in the same run, checks both results, and reports them:
//
//   const Registration triad{"triad", [](Bench& bench) { ... bench.report({...}); }};

#include <functional>
#include <koine/koine.hpp>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/baseline.hpp"

namespace koine::bench {

struct Figure {
  std::string name;
  std::string unit;  ///< More is better for rates (`/s`), less for all else.
  double koine = 0;
  std::string baseline_name;  ///< Empty if there is none.
  double baseline = 0;
  std::string target;
  bool meets_target = true;
  double spread = 0;  ///< See `spread_of`: the larger of the two sides', if it was measured.

  /// Above 1, Koine is ahead.
  double advantage() const { return unit.ends_with("/s") ? koine / baseline : baseline / koine; }
};

/// One device's run.
class Bench {
 public:
  explicit Bench(const Device& chosen)
      : device{chosen},
        queue{chosen},
        baseline{Baseline::of(chosen.info().backend, static_cast<int>(chosen.info().index),
                              chosen.name())} {}

  Device device;
  Queue queue;
  std::unique_ptr<Baseline> baseline;
  std::vector<Figure> figures;

  bool is_gpu() const { return device.info().type == DeviceInfo::Type::gpu; }
  bool is_cuda() const { return device.info().backend == "cuda"; }
  /// From `bench/kernels/FILE.cl`.
  Kernel kernel(const std::string& file, const std::string& name,
                const BuildOptions& options = {}) const;

  /// Repeats the launch until the optimiser has built and timed its variants.
  void settle(const Kernel& kernel, const Range& range,
              const std::vector<Argument>& arguments) const;

  void report(Figure figure);
  /// Reports how much slower the kernel is with bounds checks, for launches like this one.
  void report_checked(const std::string& file, const std::string& name, const Range& range,
                      const std::vector<Argument>& arguments);
  /// With the target that Koine's advantage is at least `least`.
  void report(Figure figure, double least);
};

struct Registration {
  Registration(const char* name, void (*run)(Bench&));
};

using Work = std::function<void()>;

/// The median seconds that each piece of work takes. They are warmed up, then run in turn, so that
/// drift in the machine's speed touches all alike.
std::vector<double> race(const std::vector<Work>& contestants, int rounds = 9);
/// The same race, with each one's time in every round.
std::vector<std::vector<double>> times_of_rounds(const std::vector<Work>& contestants, int rounds);
/// Half the distance between the quartiles, as a part of the median.
double spread_of(std::vector<double> values);
double seconds_of(const Work& work);
double median(std::vector<double> values);
double geometric_mean(const std::vector<double>& values);

/// In [0, 1); the same for the same seed.
std::vector<float> random_floats(std::size_t count, std::uint64_t seed);

/// Throws unless the result is right.
void require(bool is_right, const std::string& what);

/// Where the build puts `bench/kernels` and what nvcc makes of them.
std::string kernel_path(const std::string& file);

}  // namespace koine::bench
