#include "compiler/frontend/clang_builtins.hpp"

#include <clang/Basic/Builtins.h>
#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

#include <array>

namespace koine::compiler {
namespace {

using Form = ClangBuiltin::Form;

/// Each stem with each suffix, after `__builtin_` and the prefix. A stem is also the library's name
/// for the function, unless `stem=function` gives another.
struct Group {
  Form form;
  llvm::StringRef stems;
  llvm::StringRef suffixes = "";
  llvm::StringRef prefix = "";
};

constexpr llvm::StringRef of_reals = " f f16";
constexpr llvm::StringRef of_widths = "8 16 32 64";

constexpr auto groups = std::to_array<Group>({
    {Form::library,
     "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp10 exp2 "
     "expm1 fabs fdim floor fma fmax fmin fmod hypot ilogb ldexp lgamma log log10 log1p log2 logb "
     "nearbyint=rint nextafter pow powi=pown remainder rint round roundeven=rint scalbn=ldexp sin "
     "sinh sqrt tan tanh tgamma trunc",
     of_reals},
    {Form::library, "frexp modf remquo llrint=rint llround=round lrint=rint lround=round", " f"},
    {Form::library,
     "abs labs=abs llabs=abs fpclassify=koine_classify isinf_sign=koine_infinity_sign"},
    {Form::library, "addc=koine_overflows_carry subc=koine_overflows_borrow", " b s l ll"},
    {Form::lanewise,
     "abs acos add_sat asin atan atan2 ceil copysign cos cosh exp exp10 exp2 floor fma fmod log "
     "log10 log2 max maxnum=max min minnum=min nearbyint=rint pow rint round roundeven=rint sin "
     "sinh sqrt sub_sat tan tanh trunc",
     "", "elementwise_"},
    {Form::on_bits, "bitreverse=koine_reverse_bits popcount", "", "elementwise_"},
    {Form::reduction, "add and max min mul or xor", "", "reduce_"},
    {Form::count, "clz ctz popcount", "g"},
    {Form::bytes, "bcmp=koine_bytes_compare memcmp=koine_bytes_compare"},
    {Form::library,
     "isfinite isgreater isgreaterequal isinf isless islessequal islessgreater isnan isnormal "
     "isunordered signbit signbitf=signbit"},
    {Form::on_bits,
     "clz ctz popcount clrsb=koine_redundant_sign_bits ffs=koine_first_set parity=koine_parity",
     " s l ll"},
    {Form::on_bits,
     "bitreverse=koine_reverse_bits bswap=koine_swap_bytes rotateleft=rotate "
     "rotateright=koine_rotate_right",
     of_widths},
    {Form::bytes, "memcpy=koine_bytes_copy memmove=koine_bytes_move memset=koine_bytes_set",
     " _inline"},
    {Form::overflow,
     "add=koine_overflows_add sadd=koine_overflows_add uadd=koine_overflows_add "
     "sub=koine_overflows_subtract ssub=koine_overflows_subtract usub=koine_overflows_subtract "
     "mul=koine_overflows_multiply smul=koine_overflows_multiply umul=koine_overflows_multiply",
     "_overflow l_overflow ll_overflow"},
    {Form::first, "assume_aligned expect expect_with_probability unpredictable"},
    {Form::hint, "prefetch"},
    {Form::assumption, "assume unreachable"},
    {Form::constant, "huge_val inf nan", of_reals},
    {Form::constant, "classify_type constant_p"},
    {Form::load, "nontemporal_load"},
    {Form::store, "nontemporal_store"},
    {Form::trap, "trap"},
    {Form::own_syntax, "shufflevector"},
});

llvm::StringMap<ClangBuiltin> all_builtins() {
  llvm::StringMap<ClangBuiltin> all;
  for (const Group& group : groups) {
    for (const llvm::StringRef entry : llvm::split(group.stems, ' ')) {
      const auto [stem, function] = entry.split('=');
      const ClangBuiltin builtin{group.form, (function.empty() ? stem : function).str()};
      llvm::SmallVector<llvm::StringRef, 4> suffixes;
      group.suffixes.split(suffixes, ' ');
      for (const llvm::StringRef suffix : suffixes)
        all[(group.prefix + stem + suffix).str()] = builtin;
    }
  }
  return all;
}

class QueryWatcher : public clang::PPCallbacks {
 public:
  explicit QueryWatcher(std::function<void()> on_query) : on_query_{std::move(on_query)} {}

  void MacroExpands(const clang::Token& name, const clang::MacroDefinition& /*definition*/,
                    clang::SourceRange /*range*/, const clang::MacroArgs* /*arguments*/) override {
    const llvm::StringRef macro = name.getIdentifierInfo()->getName();
    if (macro == "__has_builtin" || macro == "__has_constexpr_builtin") on_query_();
  }

 private:
  std::function<void()> on_query_;
};

}  // namespace

std::optional<ClangBuiltin> find_clang_builtin(std::string_view name) {
  llvm::StringRef rest = name;
  if (!rest.consume_front("__builtin_")) return std::nullopt;
  static const llvm::StringMap<ClangBuiltin> all = all_builtins();
  const auto found = all.find(rest);
  return found != all.end() ? std::optional{found->second} : std::nullopt;
}

void BuiltinQueries::attach(clang::Preprocessor& preprocessor, bool has_amd_builtins) {
  has_amd_builtins_ = has_amd_builtins;
  preprocessor_ = &preprocessor;
  preprocessor.addPPCallbacks(std::make_unique<QueryWatcher>([this] { hide_unsupported(true); }));
}

void BuiltinQueries::reveal() { hide_unsupported(false); }

void BuiltinQueries::hide_unsupported(bool is_hidden) {
  if (std::exchange(is_hiding_, is_hidden) == is_hidden) return;
  if (unsupported_.empty()) {
    for (const auto& entry : preprocessor_->getIdentifierTable()) {
      clang::IdentifierInfo* name = entry.second;
      const unsigned id = name->getBuiltinID();
      if (id == 0 || find_clang_builtin(name->getName())) continue;
      if (has_amd_builtins_ && name->getName().starts_with(amd_builtin_prefix)) continue;
      // The rest are OpenCL C's own, such as `to_global`.
      if (name->getName().starts_with("_") ||
          preprocessor_->getBuiltinInfo().isPredefinedLibFunction(id))
        unsupported_.emplace_back(name, id);
    }
  }
  for (const auto& [name, id] : unsupported_)
    is_hidden ? name->clearBuiltinID() : name->setBuiltinID(id);
}

}  // namespace koine::compiler
