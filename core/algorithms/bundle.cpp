#include "algorithms/bundle.hpp"

#include <algorithm>
#include <koine/error.hpp>

#include "module/schema.hpp"
#include "support/formatted.hpp"
#include "support/hash.hpp"

namespace koine::detail {

struct BundleContents {
  std::vector<StoredAlgorithm> algorithms;
};

}  // namespace koine::detail

// As in module/schema.hpp: never change a tag, an enumerator's number or a member's default.
// clang-format off
namespace koine::module::tagged {

template <> inline constexpr auto schema<detail::NamedType> = message(
    field<1, &detail::NamedType::kind>,
    field<2, &detail::NamedType::scalar>,
    field<3, &detail::NamedType::lanes>,
    field<4, &detail::NamedType::size>,
    field<5, &detail::NamedType::name>);

template <> inline constexpr auto last<detail::InputSlot::Role> = detail::InputSlot::Role::value;
template <> inline constexpr auto schema<detail::InputSlot> = message(
    field<1, &detail::InputSlot::role>,
    field<2, &detail::InputSlot::name>,
    field<3, &detail::InputSlot::type>);

template <> inline constexpr auto last<detail::Formula::Kind> = detail::Formula::Kind::sort;
template <> inline constexpr auto schema<detail::Formula> = message(
    field<1, &detail::Formula::kind>,
    field<2, &detail::Formula::inputs>,
    field<3, &detail::Formula::declarations>,
    field<4, &detail::Formula::result>,
    field<5, &detail::Formula::value>,
    field<6, &detail::Formula::combine>,
    field<7, &detail::Formula::identity>,
    field<8, &detail::Formula::keep>,
    field<9, &detail::Formula::is_descending>,
    field<10, &detail::Formula::carried_size>);

template <> inline constexpr auto schema<detail::Style> = message(
    field<1, &detail::Style::lanes>,
    field<2, &detail::Style::looks_back>,
    field<3, &detail::Style::has_large_local_memory>);

template <> inline constexpr auto schema<detail::Tiling> = message(
    field<1, &detail::Tiling::lanes>,
    field<2, &detail::Tiling::looks_back>,
    field<3, &detail::Tiling::threads>,
    field<4, &detail::Tiling::rows>,
    field<5, &detail::Tiling::run>);

template <> inline constexpr bool may_be_passed_over<detail::StoredAlgorithm> = true;
template <> inline constexpr auto schema<detail::StoredAlgorithm> = message(
    field<1, &detail::StoredAlgorithm::formula>,
    field<2, &detail::StoredAlgorithm::needs>,
    field<3, &detail::StoredAlgorithm::tiling>,
    field<4, &detail::StoredAlgorithm::kbin>);

template <> inline constexpr auto schema<detail::BundleContents> = message(
    field<1, &detail::BundleContents::algorithms>);

}  // namespace koine::module::tagged
// clang-format on

namespace koine::detail {
namespace {

constexpr std::string_view bundle_magic = "koine-algorithms ";
constexpr std::string_view bundle_version = "1 ";

/// Launches divide by these.
bool can_be_launched(const Tiling& tiling) {
  return tiling.is_serial() || (tiling.threads >= tiling.lanes && tiling.tile() != 0);
}

std::vector<StoredAlgorithm> decode_bundle(std::string_view bytes) {
  constexpr const char* damaged = "it is cut short or damaged";
  const auto take = [&](std::size_t size) {
    if (size > bytes.size()) throw module::Malformed{damaged};
    const std::string_view taken = bytes.substr(0, size);
    bytes.remove_prefix(size);
    return taken;
  };
  if (!bytes.starts_with(bundle_magic))
    throw module::Malformed{"it holds no precompiled algorithms"};
  take(bundle_magic.size());
  if (take(bundle_version.size()) != bundle_version)
    throw module::Malformed{"it is of a newer format than this version of Koine reads"};
  const std::string_view checksum = take(content_hash_size + 1);
  if (checksum != content_hash(bytes) + '\n') throw module::Malformed{damaged};
  BundleContents contents = module::tagged::from_bytes<BundleContents>(bytes);
  if (!std::ranges::all_of(contents.algorithms, can_be_launched, &StoredAlgorithm::tiling))
    throw module::Malformed{damaged};
  return std::move(contents.algorithms);
}

}  // namespace

AlgorithmBundle::AlgorithmBundle(std::string file, const std::string& name)
    : bytes{std::move(file)} {
  try {
    algorithms = decode_bundle(bytes);
  } catch (const module::Malformed& fault) {
    throw Error{Error::Code::invalid_binary, formatted("cannot load {}: {}", name, fault.what())};
  }
  std::ranges::stable_sort(algorithms, std::greater{}, &StoredAlgorithm::needs);
}

std::string encode_bundle(std::vector<StoredAlgorithm> algorithms) {
  const std::string body = module::tagged::to_bytes(BundleContents{std::move(algorithms)});
  return formatted("{}{}{}\n{}", bundle_magic, bundle_version, content_hash(body), body);
}

}  // namespace koine::detail
