#pragma once

// Paths are text, as in paths.hpp. Failures throw `std::system_error`, which names the path and the
// cause.

#include <cstdint>
#include <initializer_list>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

namespace koine::os {

/// Changes whenever the file is rewritten or replaced, without reading it, and is the same on all
/// machines that share the file. Follows links. Empty if there is no such file.
std::string file_identity(const std::string& path);

/// Reads pipes too. A file of more than `limit` bytes fails as too large.
std::string read_file(const std::string& path,
                      std::uint64_t limit = std::numeric_limits<std::uint64_t>::max());

/// The paths of a folder's entries, sorted. None if it cannot be read.
std::vector<std::string> files_in(const std::string& folder);

enum class Readers : std::uint8_t { as_usual, owner_only };

/// Writes the parts to a temporary file beside `path` and renames that into place: a reader sees
/// the old contents or the new, never a mixture. A link is followed; a device or pipe is written
/// to.
void replace_file(const std::string& path, std::initializer_list<std::string_view> parts,
                  Readers readers = Readers::as_usual);

/// Writes a small file there, and removes it.
void check_can_write_in(const std::string& folder);

/// Creates the folder if need be. False unless it belongs to this user and nobody else may write
/// it.
bool make_private_folder(const std::string& path);

/// Where this user's programs keep caches; empty if there is no such place.
std::string user_cache_folder();

/// Where they keep what must last; likewise.
std::string user_data_folder();

/// Where programs keep temporary files.
std::string temporary_folder();

/// The executable or shared library that this function is linked into.
std::string own_binary_path();

}  // namespace koine::os
