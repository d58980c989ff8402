#pragma once

// .kbin files. docs/kbin.md gives the format, which every later release must go on reading.

#include <cstdint>
#include <koine/binary.hpp>
#include <koine/source.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "module/malformed.hpp"
#include "module/module.hpp"

namespace koine::kbin {

inline constexpr std::uint32_t format_version = 2;

/// The program as compiled for one target.
struct Entry {
  module::Module module;  ///< Its dependencies are not stored.
  /// False if it is also what a device without `cl_khr_fp64` would be given.
  bool needs_fp64 = true;
  std::string driver;  ///< The device and driver that made `driver_codes`; else empty.
  /// What that driver made of each of the module's units; empty for one of which it made nothing.
  std::vector<std::string> driver_codes;
};

/// A `koine::Unit` as plain data. Its options stay words, to which a later build adds its own.
struct KeptUnit {
  std::vector<Source> sources;
  std::vector<Source> headers;
  std::vector<std::string> options;
  std::optional<std::vector<Source>> files;  ///< If it was not read from the disk.
};

struct Contents {
  std::string producer;              ///< The version of Koine that compiled it.
  std::vector<std::string> options;  ///< That it was built with, but for include folders.
  std::vector<Signature> signatures;
  std::vector<Entry> entries;
  std::vector<KeptUnit> units;   ///< None if the source is not kept.
  std::vector<Source> includes;  ///< What the units read from the disk: see support/kept_files.hpp.
  BinaryInfo::Kind kind = BinaryInfo::Kind::program;
};

/// Whether the bytes begin as a .kbin or a `Koine object 1` does, whole or not.
bool has_magic(std::string_view bytes);

std::string encode(Contents contents);

/// Throws `module::Malformed`, whose text continues "cannot load FILE: ". What it gives has passed
/// `check_consistency`.
Contents decode(std::string_view bytes);

/// The version of the format of bytes that `decode` has taken.
std::uint32_t version_of(std::string_view bytes);

/// A whole file around the encoded contents.
std::string sealed(std::string_view body, std::uint32_t version = format_version);
inline constexpr std::size_t header_size = 52;

/// Throws `module::Malformed` unless the runtime can rely on the descriptions as it does on the
/// compiler's: indices are in range, sizes agree, and no divisor is zero.
void check_consistency(const Contents& contents);

}  // namespace koine::kbin
