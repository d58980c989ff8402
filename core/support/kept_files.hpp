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

bool is_note(std::string_view name);

/// For a list that was stored: version 0.1.0 wrote no notes, and took equal bytes for one file.
std::vector<Source> with_identities(std::vector<Source> files);

}  // namespace koine::kept
