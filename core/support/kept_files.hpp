#pragma once

// A list of kept files stands in for the disk: each is a path as `#include` read it, and its bytes.
// What those cannot tell is in notes, entries whose names begin with `<`. docs/kbin.md lists them.

#include <koine/source.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace koine::kept {

/// Before a path that has the bytes of an earlier one. The text is the first path of the same file,
/// which may be itself. `#pragma once` goes by that.
inline constexpr std::string_view identity_note = "<same as>";
/// Before a path that led nowhere, although it seems to name a kept file, as `link/../a.h` does.
inline constexpr std::string_view absence_note = "<absent>";
/// Before a unit's number, then `>`. See `files_of_unit`.
inline constexpr std::string_view unit_note = "<unit ";

bool is_note(std::string_view name);

/// For a list that was stored: version 0.1.0 wrote no notes, and took equal bytes for one file.
std::vector<Source> with_identities(std::vector<Source> files);

/// Adds the files of one unit among several to the list of all.
void add_files_of_unit(std::size_t unit, const std::vector<Source>& files, bool may_share,
                       std::vector<Source>& all);
/// Those that were so added, or else every file that is no unit's own.
std::vector<Source> files_of_unit(std::size_t unit, const std::vector<Source>& all);

}  // namespace koine::kept
