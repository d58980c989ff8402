#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringMap.h>

#include "compiler/frontend/frontend.hpp"
#include "compiler/frontend/translation_unit.hpp"
#include "compiler/ir/build.hpp"

namespace koine::compiler {

class Linkage;
struct SizeAttribute;

inline ir::Expression in_temporary(ir::Expression value) {
  const ir::Type* type = value.type;
  return ir::node(ir::Temporary{}, type, std::move(value));
}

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
        origin_{origin},
        is_cpp_{context_.getLangOpts().CPlusPlus != 0} {}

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

  using Steps = std::vector<ir::Expression>;

  /// What an expression is wanted for. In C++ even `a = b` is an object, which is seldom needed.
  enum class Use : std::uint8_t { object, value, effects };

  /// What C++ adds to the function in hand.
  struct Frame {
    struct Cleanup {
      ir::Expression destruction;
      const clang::VarDecl* variable = nullptr;
    };
    struct Temporary {
      ir::Variable* exists;  ///< It may be made in a branch of the expression that is not taken.
      ir::Expression destruction;
      bool is_extended;  ///< A reference keeps it until the end of the scope.
    };

    std::optional<ir::Expression> self;  ///< The value of `this`.
    /// The address of the aggregate whose braces are in hand, for its members' defaults.
    std::optional<ir::Expression> aggregate;
    std::optional<ir::Expression> result;  ///< The caller's place for it, if it is pinned.
    std::optional<ir::Expression> element_index;
    /// The places of captures and of pinned objects, by declaration, and of an array being copied.
    std::map<const void*, ir::Expression> aliases;
    std::vector<Cleanup> cleanups;  ///< Of the open scopes, in order of construction.
    std::size_t kept_by_break = 0;  ///< How many of those are outside the loop or switch.
    std::size_t kept_by_continue = 0;
    std::vector<Temporary> temporaries;  ///< Of the full expression in hand.
  };

  // import_kernels.cpp
  void add_kernel(const clang::FunctionDecl* kernel, const std::string& name);
  void check_kernel_parameter(const clang::ParmVarDecl* parameter);

  // import_attributes.cpp
  struct StatedSizes {
    std::array<std::uint32_t, 3> sizes{};
    clang::SourceLocation where;
  };
  std::optional<StatedSizes> annotated_sizes(const clang::FunctionDecl* kernel,
                                             const SizeAttribute& attribute);
  void apply_attributes(const clang::FunctionDecl* declaration, ir::Function& function);

  // import_declarations.cpp
  [[noreturn]] void refuse(clang::SourceLocation where, const std::string& message);
  template <class Declaration>
  std::pair<Importer*, const Declaration*> defined_elsewhere(const Declaration* declaration,
                                                             clang::SourceLocation use);
  ir::Function* function(const clang::FunctionDecl* declaration, clang::SourceLocation use);
  void import_body(ir::Function& function, const std::function<ir::Block()>& body);
  ir::Variable* variable(const clang::VarDecl* declaration);
  ir::Expression reference(const clang::DeclRefExpr* source);
  ir::Variable* static_literal(const clang::CompoundLiteralExpr* source);
  ir::Variable* string_constant(const clang::StringLiteral* literal);

  // import_types.cpp
  const ir::Type* type(clang::QualType clang_type, clang::SourceLocation where);
  const ir::Type* type_of(const clang::Expr* expression);
  const ir::Type* builtin_type(const clang::BuiltinType* builtin, clang::SourceLocation where);
  const ir::Record* record(const clang::RecordDecl* declaration);
  void add_fields(const clang::RecordDecl* definition, ir::Record& record);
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
  ir::Block loop_body(const clang::Stmt* body, const std::function<void(ir::Block&)>& begin = {});
  ir::Statement::Kind for_loop(const clang::ForStmt* statement);
  void append_declarations(const clang::DeclStmt* statement, ir::Block& into);
  void append_case(const clang::SwitchCase* label, ir::Block& into);
  void append_attributed(const clang::AttributedStmt* statement, ir::Block& into);

  // import_expressions.cpp
  ir::Expression expression(const clang::Expr* source, Use use = Use::object);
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
  ir::Expression user_call(const clang::FunctionDecl* callee, std::vector<ir::Expression> hidden,
                           llvm::ArrayRef<const clang::Expr*> arguments,
                           clang::SourceLocation where);
  bool is_builtin(const clang::FunctionDecl* callee);
  ir::Expression assertion(const clang::CallExpr* source);
  ir::Expression statement_expression(const clang::StmtExpr* source);

  // import_cpp_expressions.cpp
  /// Unset if the expression is imported as in C.
  std::optional<ir::Expression> cpp_expression(const clang::Expr* source, Use use);
  std::optional<ir::Expression> cpp_cast(const clang::CastExpr* source, Use use);
  ir::Expression between_base_and_derived(const clang::CastExpr* source);
  ir::Expression operator_object(const clang::Expr* source);
  ir::Expression named_object(const clang::Expr* source, const clang::ValueDecl* named,
                              clang::NonOdrUseReason unused);
  ir::Expression discarded(const clang::Expr* source);
  ir::Expression address(const clang::Expr* source);
  ir::Expression after_steps(Steps steps, ir::Expression place);
  ir::Expression part_at(ir::Expression object, std::int64_t offset, const ir::Type* type);
  ir::Expression writable(ir::Expression object);
  ir::Expression field_of(ir::Expression object, const clang::FieldDecl* field);

  // import_cpp_calls.cpp
  void declare_parameters(const clang::FunctionDecl* definition, ir::Function& function);
  ir::Block cpp_body(const clang::FunctionDecl* definition);
  void initialize_parts(const clang::CXXConstructorDecl* constructor, ir::Block& into);
  void destroy_parts_on_exit(const clang::CXXRecordDecl* owner);
  ir::Expression base_of(ir::Expression object, const clang::CXXRecordDecl* derived,
                         clang::QualType base);
  ir::Expression cpp_call(const clang::CallExpr* source, Use use,
                          const std::optional<ir::Expression>& result = {});
  ir::Expression trivial_assignment(ir::Expression target, const clang::Expr* source, Use use);
  ir::Expression argument(const clang::Expr* source, const clang::ParmVarDecl* parameter);
  ir::Expression placement_new(const clang::CXXNewExpr* source);

  // import_cpp_statements.cpp
  ir::Statement::Kind scoped(const clang::Stmt* source,
                             std::initializer_list<const clang::Stmt*> heads,
                             const std::function<ir::Statement::Kind()>& rest);
  void close_scope(std::size_t kept, ir::Block& scope);
  ir::Statement::Kind jump(ir::Statement::Kind kind, std::size_t kept,
                           const clang::VarDecl* spared = nullptr);
  ir::Statement::Kind cpp_return(const clang::ReturnStmt* source);
  ir::Statement::Kind range_loop(const clang::CXXForRangeStmt* source);
  ir::Loop declaring_loop(const clang::DeclStmt* declaration, const clang::Expr* test,
                          const clang::Stmt* body);
  void append_cpp_variable(const clang::VarDecl* declared, ir::Block& into);
  void append_construction(const ir::Expression& object, const clang::Expr* source,
                           ir::Block& into);

  // import_objects.cpp
  /// It cannot be a value that is then stored: it needs to know the object's address.
  bool is_built_in_place(const clang::Expr* source);
  /// `object` may be evaluated many times, as in the next few.
  void construct(const ir::Expression& object, const clang::Expr* source, Steps& steps);
  void run_constructor(const ir::Expression& object, const clang::CXXConstructExpr* source,
                       Steps& steps);
  void construct_aggregate(const ir::Expression& object, const clang::InitListExpr* source,
                           Steps& steps);
  void construct_array(const ir::Expression& array, const clang::Expr* source, Steps& steps);
  void store(const ir::Expression& object, clang::QualType type, ir::Expression value,
             Steps& steps);
  ir::Expression destruction(const ir::Expression& object, clang::QualType type,
                             clang::SourceLocation where);
  using ElementAction = std::function<void(const std::vector<ir::Expression>& arrays,
                                           const ir::Expression& index, Steps& steps)>;
  ir::Expression for_each_element(const std::vector<ir::Expression>& arrays, std::uint64_t first,
                                  const ElementAction& action);
  ir::Expression element_of(const ir::Expression& array, ir::Expression index);
  ir::Expression temporary(const clang::Expr* source, bool is_extended = false);
  ir::Expression full_expression(const std::function<ir::Expression()>& import);
  ir::Expression in_sequence(Steps steps);

  // import_constants.cpp
  ir::Expression static_value(const clang::VarDecl* definition);
  void check_can_be_shared(const clang::VarDecl* definition);
  std::optional<ir::Expression> known_object(const clang::VarDecl* variable);
  ir::Expression known_value(const clang::APValue& value, clang::QualType clang_type,
                             clang::SourceLocation where);
  ir::Expression known_array(const clang::APValue& value, clang::QualType clang_type,
                             clang::SourceLocation where);
  void add_known_members(const clang::APValue& value, const clang::CXXRecordDecl* owner,
                         clang::SourceLocation where, std::vector<ir::Expression>& members);
  ir::Expression known_address(const clang::APValue& value, const ir::Type* pointer,
                               clang::SourceLocation where);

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
  void count_elements(std::uint64_t count, clang::SourceLocation where);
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
  bool is_cpp_;

  llvm::DenseMap<const clang::Decl*, ir::Function*> functions_;
  llvm::DenseMap<const clang::Decl*, ir::Variable*> variables_;
  llvm::DenseMap<const clang::Decl*, ir::Variable*> constant_copies_;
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
  Frame frame_;
  std::vector<const clang::FunctionDecl*> callers_;  ///< Those in hand, outermost first.
  unsigned block_depth_ = 0;
  unsigned chain_depth_ = 0;
  std::uint64_t initializer_elements_ = 0;
};

}  // namespace koine::compiler
