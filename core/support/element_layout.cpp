#include "support/element_layout.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "support/os/plain_numbers.hpp"

namespace koine {
namespace {

enum class UnionMembers : bool { first, all };

void add_leaves(const Type& type, const Signature& signature, std::uint64_t offset,
                UnionMembers members, std::vector<ElementLayout::Leaf>& leaves) {
  if (type.kind == Type::Kind::pointer) leaves.push_back({Scalar::u64, offset});
  if (type.kind == Type::Kind::number) {
    for (std::uint32_t lane = 0; lane < type.lanes; ++lane) {
      leaves.push_back({type.scalar, offset + lane * size_of(type.scalar)});
    }
  }
  if (type.kind != Type::Kind::record) return;
  const auto record = std::ranges::find_if(
      signature.records, [&](const Record& known) { return known.type.name == type.name; });
  if (record == signature.records.end()) return;
  for (const Field& field : record->fields) {
    const std::uint64_t count = std::reduce(field.extents.begin(), field.extents.end(),
                                            std::uint64_t{1}, std::multiplies{});
    for (std::uint64_t i = 0; i < count; ++i) {
      add_leaves(field.type, signature, offset + field.offset + i * field.type.size, members,
                 leaves);
    }
    if (record->is_union && members == UnionMembers::first) break;
  }
}

std::vector<ElementLayout::Leaf> leaves_of(const Type& type, const Signature& signature,
                                           UnionMembers members) {
  std::vector<ElementLayout::Leaf> leaves;
  add_leaves(type, signature, 0, members, leaves);
  if (leaves.empty()) leaves.push_back({Scalar::u8, 0});
  return leaves;
}

std::string shortest_half(half value) {
  for (int digits = 1;; ++digits) {
    const std::string text = formatted("{:.{}g}", static_cast<float>(value), digits);
    double rounded = 0;
    // Apple's C++ library has no `from_chars` for floats.
    os::with_plain_numbers([&] { rounded = std::strtod(text.c_str(), nullptr); });
    if (half{rounded}.bits() == value.bits()) return formatted("{}", rounded);
  }
}

}  // namespace

ElementLayout::ElementLayout(const Type& type, const Signature& signature)
    : name_{type.name},
      size_{std::max<std::uint64_t>(type.size, 1)},
      is_record_{type.kind == Type::Kind::record},
      leaves_{leaves_of(type, signature, UnionMembers::first)},
      all_leaves_{leaves_of(type, signature, UnionMembers::all)} {}

std::optional<Scalar> ElementLayout::common_scalar() const {
  const Scalar first = leaves_.front().scalar;
  const bool is_common = std::ranges::count(leaves_, first, &Leaf::scalar) == std::ssize(leaves_);
  return is_common ? std::optional{first} : std::nullopt;
}

bool ElementLayout::is_dense() const {
  return common_scalar() && leaves_.size() * size_of(leaves_.front().scalar) == size_;
}

std::string spelled_as(Scalar scalar, const Number& number) {
  const double* value = std::get_if<double>(&number);
  if (value == nullptr) return spelled(number);
  if (std::isnan(*value)) return "nan";
  if (scalar == Scalar::f16) return shortest_half(*value);
  return scalar == Scalar::f32 ? formatted("{}", static_cast<float>(*value)) : spelled(number);
}

}  // namespace koine
