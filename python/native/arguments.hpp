#pragma once

// Python's objects as a kernel's arguments.

#include <vector>

#include "work.hpp"

namespace koine::python {

/// The native part of `koine.Kernel`.
struct BoundKernel {
  explicit BoundKernel(const Kernel& built)
      : kernel{built}, device{built.device()}, accepted(built.signature().parameters.size()) {}

  static BoundKernel& of(nb::handle kernel);

  Kernel kernel;
  Device device;
  /// For each parameter, the last dtype that was found to suit it.
  std::vector<nb::object> accepted;
};

/// The argument for a `local` pointer, in that pointer's elements.
struct LocalCount {
  std::uint64_t count;
};

/// Each part is a number or a sequence of them. The last two may be None.
Range range_of(nb::handle global_size, nb::handle local_size, nb::handle offset);

/// Checks objects against a `koine.Kernel`'s parameters, and adds their memory to some work.
class Arguments {
 public:
  Arguments(nb::handle kernel, Work& work);

  void add(std::size_t parameter, nb::handle value);
  /// One for every parameter: the tuple's items from `first` on, and then those of a dictionary.
  void add_all(const nb::tuple& positional, std::size_t first, nb::handle named = {});

  /// Once the work's operands have their buffers. It needs no GIL.
  const std::vector<Argument>& finish();

 private:
  Argument convert(std::size_t index, nb::handle value);
  Argument convert_value(std::size_t index, nb::handle value) const;
  void add_array(std::size_t index, nb::handle array);
  [[noreturn]] void refuse(std::size_t index, Error::Reason reason, std::string_view why) const;

  nb::handle self_;
  BoundKernel& bound_;
  const Signature& signature_;
  Work& work_;
  std::vector<Argument> arguments_;
  std::vector<std::pair<std::size_t, std::size_t>> buffers_;  ///< An argument, and its operand.
};

}  // namespace koine::python
