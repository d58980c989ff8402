#pragma once

// .kbin files. docs/kbin.md gives the format, which every later release must go on reading.

#include <cstdint>
#include <koine/source.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "module/malformed.hpp"
#include "module/module.hpp"

namespace koine::kbin {

inline constexpr std::uint32_t format_version = 1;

/// The program as compiled for one target.
struct Entry {
  module::Module module;  ///< Its dependencies are not stored.
  /// False if it is also what a device without `cl_khr_fp64` would be given.
  bool needs_fp64 = true;
  std::string driver;       ///< The device and driver that made `driver_code`; else empty.
  std::string driver_code;  ///< What that driver made of `module.code`.
};

struct KeptUnit {
  std::vector<Source> sources;
  std::vector<Source> headers;
  std::vector<std::string> options;
};

struct Contents {
  std::string producer;              ///< The version of Koine that compiled it.
  std::vector<std::string> options;  ///< That it was built with, but for include folders.
  std::vector<Signature> signatures;
  std::vector<Entry> entries;
  std::vector<KeptUnit> units;   ///< None if the source is not kept.
  std::vector<Source> includes;  ///< Every file that the units read: see support/kept_files.hpp.
};

/// Whether the bytes begin as a .kbin does, whole or not.
bool has_magic(std::string_view bytes);

std::string encode(const Contents& contents);

/// Throws `module::Malformed`, whose text continues "cannot load FILE: ". What it gives has passed
/// `check_consistency`.
Contents decode(std::string_view bytes);

/// A whole file around the encoded contents.
std::string sealed(std::string_view body);
inline constexpr std::size_t header_size = 52;

/// Throws `module::Malformed` unless the runtime can rely on the descriptions as it does on the
/// compiler's: indices are in range, sizes agree, and no divisor is zero.
void check_consistency(const Contents& contents);

}  // namespace koine::kbin
