#pragma once

#include <deque>

#include "compiler/frontend/importer.hpp"

namespace koine::compiler {

/// The same whether a unit's unqualified pointers are private or generic.
std::string spelling_in_any_version(clang::QualType type);

/// What one unit has declared as the first type, another may define as the second.
bool can_be_linked(const ir::Type* declared, const ir::Type* defined);
/// A value of one such type as the other.
ir::Expression as_linked(const ir::Type* type, ir::Expression value);
/// With what tells two such types apart.
std::string linked_type_name(const ir::Type* type);

/// What the units of one program have in common: external names, struct types and child kernels.
class Linkage final : public ir::SourceMap {
 public:
  struct Definition {
    Importer* importer = nullptr;  ///< Null if no unit defines the name.
    const clang::DeclaratorDecl* declaration = nullptr;
    /// Another definition with as good a claim, which differs from this one.
    std::shared_ptr<const Definition> rival;
  };

  explicit Linkage(ir::Program& program, bool is_for_late_instance = false)
      : program_{program}, is_for_late_instance_{is_for_late_instance} {}

  Importer& add(TranslationUnit& unit, ir::Origin origin);
  void import_kernels();

  /// See `module::Options::late_instance`.
  bool is_for_late_instance() const { return is_for_late_instance_; }
  bool has_several_units() const { return importers_.size() > 1; }
  Definition definition_of(const clang::DeclaratorDecl& declaration) const;
  std::string place_of(const Definition& definition) const;
  /// The record that stands for every struct of this description; null if it is the first.
  ir::Record*& record_like(const std::string& description) { return records_[description]; }
  /// Signatures find records by name, so a second of one name gets a number.
  std::string record_name(const std::string& wanted);
  /// Gives its number.
  std::uint32_t add_child(ir::Function& child);

  ir::Location resolved(ir::Location where) override;
  std::string error(ir::Location where, const std::string& message) override;
  void warn(ir::Location where, const std::string& message) override;
  bool has_alternative(ir::Location where) override;

 private:
  void gather_definitions(Importer& importer);

  ir::Program& program_;
  bool is_for_late_instance_;
  std::deque<Importer> importers_;
  llvm::StringMap<Definition> definitions_;
  llvm::StringMap<ir::Record*> records_;
  llvm::StringMap<unsigned> record_name_uses_;
  std::vector<ir::Function*> children_;
};

}  // namespace koine::compiler
