#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/Expr.h>
#include <clang/AST/Stmt.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringMap.h>

#include "compiler/frontend/frontend.hpp"
#include "compiler/frontend/translation_unit.hpp"

namespace koine::compiler {

class Linkage;

/// Turns one unit of Clang's tree into ours, and refuses what is outside the dialect.
class Importer {
 public:
  Importer(TranslationUnit& unit, std::uint32_t number, Linkage& linkage, ir::Program& program,
           ir::Origin origin)
      : unit_{unit},
        number_{number},
        linkage_{linkage},
        context_{unit.context()},
        program_{program},
        types_{program.types},
        origin_{origin} {}

  void import_kernels();
  /// One of those that are still waiting; false if there is none.
  bool import_enqueued_block();
  std::vector<LibraryFunction> import_library();

  TranslationUnit& unit() const { return unit_; }
  ir::Location location(clang::SourceLocation where);

 private:
  /// Counts one level of some nesting while it lives, and refuses one too many.
  class Nesting {
   public:
    Nesting(Importer& importer, unsigned& depth, unsigned limit, clang::SourceLocation where,
            std::string_view what);
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { --depth_; }

   private:
    unsigned& depth_;
  };

  // import_declarations.cpp
  [[noreturn]] void refuse(clang::SourceLocation where, const std::string& message);
  template <class Declaration>
  std::pair<Importer*, const Declaration*> defined_elsewhere(const Declaration* declaration,
                                                             clang::SourceLocation use);
  ir::Function* function(const clang::FunctionDecl* declaration, clang::SourceLocation use);
  void apply_attributes(const clang::FunctionDecl* declaration, ir::Function& function);
  void import_body(const clang::Stmt* body, ir::Function& function);
  ir::Variable* variable(const clang::VarDecl* declaration);
  ir::Expression reference(const clang::DeclRefExpr* source);
  ir::Variable* static_literal(const clang::CompoundLiteralExpr* source);
  ir::Variable* string_constant(const clang::StringLiteral* literal);

  // import_types.cpp
  const ir::Type* type(clang::QualType clang_type, clang::SourceLocation where);
  const ir::Type* type_of(const clang::Expr* expression);
  const ir::Type* builtin_type(const clang::BuiltinType* builtin, clang::SourceLocation where);
  const ir::Record* record(const clang::RecordDecl* declaration);
  /// Unset for a member of no size, which the record leaves out.
  std::optional<std::uint32_t> field_number(const clang::FieldDecl* field);
  /// Our own such types have a size, since vendors' compilers disagree on those without one.
  bool has_no_size(clang::QualType clang_type) const;
  ir::Expression steps_of(const clang::Expr* pointer, ir::Expression count);
  ir::Expression with_alignment_of(const clang::Expr* source, ir::Expression object);
  ir::Expression as_declared_here(const clang::Expr* source, ir::Expression linked);
  ir::Qualifiers qualifiers(clang::QualType clang_type) const;

  // import_opaque.cpp
  const ir::Type* image_type(const clang::BuiltinType* image, clang::SourceLocation where);
  void describe_parameter(const clang::ParmVarDecl* declaration, ir::Variable& parameter);
  ir::Expression sampler(const clang::Expr* flags);
  std::optional<ir::Expression> opaque_call(const clang::CallExpr* source, const std::string& name,
                                            std::vector<ir::Expression>& operands);
  ir::Expression pipe_transfer(const std::string& name, std::vector<ir::Expression> operands);

  // import_blocks.cpp
  struct BlockLiteral {
    const ir::Type* captures = nullptr;  ///< A record, which is the block's value.
    ir::Function* function = nullptr;    ///< Takes each capture, then the block's parameters.
    bool has_body = false;
  };
  const clang::BlockExpr* literal_behind(const clang::Expr* source);
  BlockLiteral& block_literal(const clang::BlockExpr* source);
  ir::Expression block_value(const clang::Expr* source);
  void import_block_body(const clang::BlockExpr* source, clang::SourceLocation use);
  ir::Expression block_call(const clang::CallExpr* source);
  ir::Expression enqueue_kernel(const clang::CallExpr* source);
  ir::Expression capture_profile(std::vector<ir::Expression> operands);
  ir::Expression request_child(
      const std::string& name, ir::Expression payload, std::vector<ir::Expression> operands,
      const std::function<void(ir::Function& child, const ir::Expression& payload)>& define);

  // import_statements.cpp
  ir::Block block(const clang::Stmt* statement);
  void append(const clang::Stmt* statement, ir::Block& into);
  ir::Statement::Kind statement(const clang::Stmt* statement);
  ir::If branch(const clang::IfStmt* statement);
  ir::Statement::Kind for_loop(const clang::ForStmt* statement);
  void append_declarations(const clang::DeclStmt* statement, ir::Block& into);
  void append_case(const clang::SwitchCase* label, ir::Block& into);
  void append_attributed(const clang::AttributedStmt* statement, ir::Block& into);

  // import_expressions.cpp
  ir::Expression expression(const clang::Expr* source);
  ir::Expression value(const clang::Expr* source);
  ir::Expression place(const clang::Expr* source);
  ir::Expression condition(const clang::Expr* source);
  ir::Expression unlocated(const clang::Expr* source);
  ir::Expression cast(const clang::CastExpr* source);
  std::optional<ir::Expression> saturated_constant(const clang::CastExpr* source,
                                                   const ir::Expression& operand);
  ir::Expression unary(const clang::UnaryOperator* source);
  ir::Expression binary(const clang::BinaryOperator* source);
  ir::Expression combined(const clang::BinaryOperator* source, const ir::Type* type,
                          ir::Expression left, ir::Expression right);
  ir::Expression pointer_arithmetic(ir::BinaryOp op, ir::Expression left, ir::Expression right);
  ir::Expression update(ir::Update operation, ir::Expression target, ir::Expression operand);
  ir::Expression conditional(const clang::AbstractConditionalOperator* source);
  ir::Expression subscript(const clang::ArraySubscriptExpr* source);
  ir::Expression member(const clang::MemberExpr* source);
  ir::Expression swizzle(const clang::ExtVectorElementExpr* source);
  ir::Expression call(const clang::CallExpr* source);
  ir::Expression assertion(const clang::CallExpr* source);
  ir::Expression statement_expression(const clang::StmtExpr* source);

  // import_extensions.cpp
  ir::Expression clang_builtin(const clang::CallExpr* source, const std::string& name);
  ir::Expression shuffled_vectors(const clang::ShuffleVectorExpr* source);

  // import_vendor_code.cpp
  ir::Expression assembly(const clang::GCCAsmStmt* source);
  ir::Expression empty_assembly(const clang::GCCAsmStmt* source);
  ir::Expression amd_builtin(const clang::CallExpr* source, const std::string& name);
  ir::Expression vendor_input(const clang::Expr* source, const ir::VendorCode::Operand& operand,
                              InstructionSet instruction_set);
  const ir::Type* register_type(const clang::Expr* source, const ir::Type* given,
                                const ir::VendorCode::Operand& operand,
                                InstructionSet instruction_set);
  ir::Expression vendor_call(ir::VendorCode code, std::vector<ir::Expression> operands,
                             clang::SourceLocation where);

  // import_initializers.cpp
  std::optional<ir::Expression> folded(const clang::Expr* source);
  ir::Expression literal(const clang::APValue& value, const ir::Type* type);
  ir::Expression initializer(const clang::Expr* source, const ir::Type* type, bool is_static);
  ir::Expression initializer_list(const clang::InitListExpr* source, bool is_static);
  ir::Expression overridden(const clang::DesignatedInitUpdateExpr* source);
  ir::Expression overridden_text(const clang::DesignatedInitUpdateExpr* source, bool is_static);
  void override_parts(const ir::Expression& object, const clang::Expr* source,
                      std::vector<ir::Expression>& steps);
  ir::Expression characters(const clang::StringLiteral* literal, const ir::Type* array);

  TranslationUnit& unit_;
  std::uint32_t number_;
  Linkage& linkage_;
  clang::ASTContext& context_;
  ir::Program& program_;
  ir::Types& types_;
  ir::Origin origin_;

  llvm::DenseMap<const clang::Decl*, ir::Function*> functions_;
  llvm::DenseMap<const clang::Decl*, ir::Variable*> variables_;
  llvm::DenseMap<const clang::Decl*, ir::Record*> records_;
  llvm::DenseMap<const clang::FieldDecl*, std::optional<std::uint32_t>> field_numbers_;
  llvm::DenseMap<const clang::Type*, const ir::Type*> known_types_;
  llvm::DenseMap<const clang::OpaqueValueExpr*, ir::Variable*> opaque_values_;
  llvm::StringMap<ir::Variable*> strings_;
  llvm::DenseMap<const char*, std::uint32_t> files_;
  llvm::DenseSet<const ir::Function*> unfinished_;
  std::map<const clang::BlockExpr*, BlockLiteral> blocks_;
  std::vector<const clang::BlockExpr*> enqueued_blocks_;  ///< Whose bodies may be yet to import.
  const clang::BlockDecl* block_ = nullptr;               ///< The one in hand.
  /// The parameters that stand for its captures.
  std::map<const clang::Decl*, ir::Variable*> captured_;
  ir::Function* current_ = nullptr;
  unsigned block_depth_ = 0;
  unsigned chain_depth_ = 0;
  std::uint64_t initializer_elements_ = 0;
};

}  // namespace koine::compiler
