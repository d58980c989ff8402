#pragma once

#include <cstdint>
#include <koine/detail/handle.hpp>
#include <stdexcept>
#include <string>

namespace koine {

/// Every failure of Koine's. `what()` says what was being done, why it failed and the likely cure.
class KOINE_API Error : public std::runtime_error {
 public:
  enum class Code : std::uint8_t {
    invalid_argument,  ///< A wrong count, type, device or name.
    out_of_range,      ///< A slice or copy outside its buffer; a negative or overflowing size.
    limit_exceeded,    ///< More than the device or the kernel allows.
    out_of_memory,
    no_device,        ///< Also in a child of `fork`, for whatever its parent made.
    unsupported,      ///< The device lacks the feature, or a .kbin has no code for it.
    invalid_source,   ///< The kernel does not build; `what()` is the diagnostics.
    invalid_options,  ///< An unknown build option or target.
    invalid_binary,   ///< A .kbin is cut short, damaged or of a newer format.
    no_compiler,      ///< `koine-compiler` or the vendor's compiler is missing.
    file,             ///< A file cannot be read or written.
    kernel_fault,     ///< A kernel went wrong while it ran.
    /// An `assert` or a bounds check failed; `what()` has a line for each. The device is unharmed.
    failed_check,
    driver,    ///< Any other failure of a driver.
    internal,  ///< Koine's own bug.
  };

  /// Which rule was broken, where a code stands for several. Each reason belongs to one code. A
  /// later release may add reasons, and give one to a failure that has none today.
  enum class Reason : std::uint8_t {
    unspecified,
    // With `invalid_argument`:
    argument_count,
    argument_type,        ///< The argument's kind, type or size does not suit its parameter.
    argument_value,       ///< A number does not fit its parameter, or a sampler is impossible.
    misaligned,           ///< Memory does not start where its parameter's type may.
    wrong_device,         ///< Memory, a kernel or a graph is not that of the queue's device.
    unknown_name,         ///< No kernel or parameter has that name.
    dimensions,           ///< A range has none or more than 3, or its parts differ in how many.
    required_group_size,  ///< The local size is not the kernel's `reqd_work_group_size`.
    // With `out_of_range`:
    negative_size,
    outside_memory,  ///< A slice, a box or a region passes the end of its memory or image.
    global_size,     ///< The range has 2^64 work-items or more.
    global_offset,   ///< The offset takes the range's ids past 64 bits.
    empty_group,     ///< A local size is 0.
    // With `limit_exceeded`:
    group_shape,  ///< One dimension of the local size is past the device's limit.
    group_size,   ///< A group has too many work-items for this kernel.
    local_memory,
    parameter_size,  ///< A kernel's parameters take too many bytes.
  };

  Error(Code code, const std::string& message);
  Error(Reason reason, const std::string& message);
  ~Error() override;

  Code code() const noexcept { return code_; }
  Reason reason() const noexcept { return reason_; }

 private:
  Code code_;
  Reason reason_ = Reason::unspecified;
};

}  // namespace koine
