#pragma once

// The structs of the kernels' <koine/bfloat16.h> and <koine/complex.h>, which stand for numbers.

#include <koine/signature.hpp>
#include <optional>

namespace koine {

inline bool is_bfloat16(const Type& type) { return type.name == "koine_bfloat16"; }

/// The type of its two parts, if it is a complex number.
inline std::optional<Scalar> complex_part(const Type& type) {
  if (type.name == "koine_complex_float") return Scalar::f32;
  if (type.name == "koine_complex_double") return Scalar::f64;
  return std::nullopt;
}

}  // namespace koine
