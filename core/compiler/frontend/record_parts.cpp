#include "compiler/frontend/record_parts.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/RecordLayout.h>

#include "compiler/ir/type.hpp"

namespace koine::compiler {
namespace {

std::uint64_t bytes_in(clang::CharUnits size) {
  return static_cast<std::uint64_t>(size.getQuantity());
}

void add_parts(const clang::RecordDecl& definition, std::uint64_t start,
               std::vector<RecordPart>& parts) {
  const clang::ASTContext& context = definition.getASTContext();
  const clang::ASTRecordLayout& layout = context.getASTRecordLayout(&definition);
  if (const auto* derived = llvm::dyn_cast<clang::CXXRecordDecl>(&definition)) {
    for (const clang::CXXBaseSpecifier& specifier : derived->bases()) {
      if (specifier.isVirtual()) continue;
      const clang::CXXRecordDecl* base = specifier.getType()->getAsCXXRecordDecl();
      add_parts(*base, start + bytes_in(layout.getBaseClassOffset(base)), parts);
    }
  }
  for (const clang::FieldDecl* field : definition.fields()) {
    if (!takes_room(*field)) continue;
    parts.push_back({field, start + layout.getFieldOffset(field->getFieldIndex()) / 8,
                     bytes_in(context.getTypeSizeInChars(field->getType()))});
  }
}

}  // namespace

bool takes_room(const clang::FieldDecl& field) {
  const clang::ASTContext& context = field.getASTContext();
  return !context.getTypeSizeInChars(field.getType()).isZero() && !field.isZeroSize(context);
}

std::vector<RecordPart> parts_of(const clang::RecordDecl& definition) {
  std::vector<RecordPart> members;
  add_parts(definition, 0, members);
  if (!llvm::isa<clang::CXXRecordDecl>(definition) || (definition.isUnion() && !members.empty()))
    return members;

  // Empty classes take bytes that belong to no member.
  std::vector<RecordPart> parts;
  std::uint64_t end = 0;
  const auto pad_to = [&](std::uint64_t offset, std::uint64_t alignment) {
    if (offset != 0 && ir::round_up(end, alignment) < offset)
      parts.push_back({nullptr, end, offset - end});
  };
  const clang::ASTRecordLayout& layout = definition.getASTContext().getASTRecordLayout(&definition);
  const std::uint64_t alignment = bytes_in(layout.getAlignment());
  for (const RecordPart& member : members) {
    pad_to(member.offset, std::min(alignment, member.offset & -member.offset));
    parts.push_back(member);
    end = member.offset + member.size;
  }
  pad_to(bytes_in(layout.getSize()), alignment);
  return parts;
}

bool lends_padding(clang::QualType type) {
  const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (record == nullptr || record->isUnion()) return false;
  const clang::ASTRecordLayout& layout = record->getASTContext().getASTRecordLayout(record);
  return record->isEmpty() || layout.getDataSize() < layout.getSize();
}

bool is_pinned(clang::QualType type) {
  const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
  return record != nullptr && record->hasDefinition() &&
         (record->hasNonTrivialCopyConstructor() || record->hasNonTrivialMoveConstructor() ||
          record->hasNonTrivialDestructor() || !record->canPassInRegisters());
}

}  // namespace koine::compiler
