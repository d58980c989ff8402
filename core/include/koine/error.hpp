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

  Error(Code code, const std::string& message);
  ~Error() override;

  Code code() const noexcept { return code_; }

 private:
  Code code_;
};

}  // namespace koine
