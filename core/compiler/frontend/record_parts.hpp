#pragma once

// How structs and classes lie in memory, and how they are passed.

#include <clang/AST/DeclCXX.h>

#include <cstdint>
#include <vector>

namespace koine::compiler {

struct RecordPart {
  const clang::FieldDecl* field;  ///< Null for bytes that no alignment accounts for.
  std::uint64_t offset;
  std::uint64_t size;
};

/// False for an array of no elements, an empty struct of C, and an empty `[[no_unique_address]]`.
bool takes_room(const clang::FieldDecl& field);

/// The members that take room, those of its bases first. A base cannot be a member itself, since
/// what follows it may lie in its padding.
std::vector<RecordPart> parts_of(const clang::RecordDecl& definition);

/// The last bytes of such an object may be another's, so a store must leave them alone.
bool lends_padding(clang::QualType type);

/// A class whose objects may not be moved as bytes. It is passed and returned by its address.
bool is_pinned(clang::QualType type);

}  // namespace koine::compiler
