#include "compiler/frontend/free_names.hpp"

#include <clang/Basic/TargetInfo.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/Sema.h>
#include <llvm/ADT/StringExtras.h>

#include <array>

namespace koine::compiler {

namespace {

struct MediaFunctions {
  llvm::StringRef names;  ///< After `amd_`.
  /// The result and the parameters of each overload: `i`nt, `u`int, u`l`ong or `f`loat.
  llvm::StringRef signatures;
  /// Of the parameters, if they are fixed: then the result and a third parameter are scalars.
  unsigned lanes = 0;
};

/// Those of `cl_amd_media_ops` and `cl_amd_media_ops2`.
constexpr auto media_functions = std::to_array<MediaFunctions>({
    {"bitalign bytealign lerp msad sad sadd sadhi sadw", "uuuu"},
    {"unpack0 unpack1 unpack2 unpack3", "fu"},
    {"bfm", "uuu"},
    {"bfe", "iiuu uuuu"},
    {"max3 median3 min3", "iiii uuuu ffff"},
    {"mqsad qsad", "llul"},
    {"pack", "uf", 4},
    {"sad4", "uuuu", 4},
});

clang::QualType type_for(const clang::ASTContext& context, char letter, unsigned lanes) {
  const clang::QualType scalar = letter == 'i'   ? context.IntTy
                                 : letter == 'u' ? context.UnsignedIntTy
                                 : letter == 'l' ? context.UnsignedLongTy
                                                 : context.FloatTy;
  return lanes == 1 ? scalar : context.getExtVectorType(scalar, lanes);
}

void add_overload(clang::LookupResult& result, llvm::ArrayRef<clang::QualType> types) {
  clang::ASTContext& context = result.getSema().getASTContext();
  const clang::SourceLocation where = result.getNameLoc();
  const clang::FunctionProtoType::ExtProtoInfo convention{
      context.getTargetInfo().getDefaultCallingConv()};
  clang::FunctionDecl* function = clang::FunctionDecl::Create(
      context, context.getTranslationUnitDecl(), where, where, result.getLookupName(),
      context.getFunctionType(types.front(), types.drop_front(), convention), nullptr,
      clang::SC_Extern);
  llvm::SmallVector<clang::ParmVarDecl*> parameters;
  for (const clang::QualType type : types.drop_front()) {
    parameters.push_back(clang::ParmVarDecl::Create(context, function, where, where, nullptr, type,
                                                    nullptr, clang::SC_None, nullptr));
  }
  function->setParams(parameters);
  function->setImplicit();
  function->addAttr(clang::OverloadableAttr::CreateImplicit(context));
  result.addDecl(function);
}

bool find_media_function(clang::LookupResult& result, llvm::StringRef name) {
  const auto found = llvm::find_if(media_functions, [&](const MediaFunctions& functions) {
    return llvm::is_contained(llvm::split(functions.names, ' '), name);
  });
  if (found == media_functions.end()) return false;
  for (const llvm::StringRef signature : llvm::split(found->signatures, ' ')) {
    for (const unsigned lanes : {1, 2, 3, 4, 8, 16}) {
      if (found->lanes != 0 && found->lanes != lanes) continue;
      llvm::SmallVector<clang::QualType> types;
      for (const char letter : signature) {
        const bool is_scalar = found->lanes != 0 && types.size() % 3 == 0;
        types.push_back(type_for(result.getSema().getASTContext(), letter, is_scalar ? 1 : lanes));
      }
      add_overload(result, types);
    }
  }
  result.resolveKind();
  return true;
}

}  // namespace

bool FreeNames::LookupUnqualified(clang::LookupResult& result, clang::Scope* scope) {
  const clang::IdentifierInfo* name = result.getLookupName().getAsIdentifierInfo();
  if (name == nullptr || result.isForRedeclaration() ||
      result.getLookupKind() != clang::Sema::LookupOrdinaryName) {
    return false;
  }
  if (llvm::StringRef stem = name->getName(); stem.consume_front("amd_"))
    return find_media_function(result, stem);
  if (!name->isStr("assert")) return false;
  clang::Sema& sema = result.getSema();
  clang::Preprocessor& preprocessor = sema.getPreprocessor();
  const char* stand_in = preprocessor.isMacroDefined("NDEBUG") ? idle_assertion : active_assertion;
  result.addDecl(sema.LookupSingleName(scope, preprocessor.getIdentifierInfo(stand_in),
                                       result.getNameLoc(), clang::Sema::LookupOrdinaryName));
  return true;
}

}  // namespace koine::compiler
