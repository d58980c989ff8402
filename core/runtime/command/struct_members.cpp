// Only what gives garbage is refused, so that a struct which is merely spelled otherwise still
// runs.

#include "runtime/command/struct_members.hpp"

#include <algorithm>
#include <map>
#include <memory>

#include "support/numbers.hpp"
#include "support/os/fork.hpp"
#include "support/text.hpp"

namespace koine::detail {
namespace {

/// Finds each member's two values in two structs. Empty if one is not there, as with a bit-field.
std::vector<HostMember> located_members(const HostMembers& host, std::uint32_t size) {
  if (host.make == nullptr) return {host.listed.begin(), host.listed.end()};
  struct alignas(HostMembers::most_bytes) Storage {
    std::array<std::byte, HostMembers::most_bytes> bytes{};
  };
  std::vector<Storage> structs(2);
  std::array<MemberLog, 2> logs{};
  logs[1].is_second_round = true;
  for (const std::size_t round : {0, 1}) host.make(structs[round].bytes.data(), logs.at(round));

  std::vector<HostMember> members = logs[0].members;
  std::uint32_t offset = 0;
  for (std::size_t i = 0; i < members.size(); offset += members[i++].size) {
    const auto is_there = [&](std::size_t round) {
      const std::vector<std::byte>& value = logs.at(round).values[i];
      return std::equal(value.begin(), value.end(), structs[round].bytes.begin() + offset);
    };
    for (;; ++offset) {
      if (offset + members[i].size > size) return {};
      if (!members[i].is_number || (is_there(0) && is_there(1))) break;
    }
    members[i].offset = offset;
  }
  return members;
}

bool is_padding_name(const std::string& name) {
  const std::string lower =
      lower_case(name.substr(std::min(name.find_first_not_of('_'), name.size())));
  return std::ranges::any_of(std::array{"pad", "reserved", "unused", "dummy"},
                             [&](const char* word) { return lower.starts_with(word); });
}

/// One number in the kernel's type.
struct KernelNumber {
  Scalar scalar;
  std::uint64_t offset;
  bool is_one_of_many;  ///< A lane, or an element of an array.
};

class MemberComparison {
 public:
  MemberComparison(std::vector<HostMember> host, const Signature& kernel)
      : host_{std::move(host)}, kernel_{kernel} {}

  std::optional<std::string> compare(const Type& type, std::uint64_t offset,
                                     const std::string& path, bool is_in_array) const {
    if (type.kind == Type::Kind::record) return compare_record(type, offset, path);
    const Scalar scalar = type.kind == Type::Kind::pointer ? Scalar::u64 : type.scalar;
    for (std::uint32_t lane = 0; lane < type.lanes; ++lane) {
      const KernelNumber number{scalar, offset + lane * koine::size_of(scalar),
                                is_in_array || type.lanes > 1};
      const HostMember* other = misread_by(number);
      if (other == nullptr) continue;
      // A position often carries an id in its fourth lane, to be read with `as_int`.
      if (type.lanes == 4 && lane == 3 && other->size == koine::size_of(scalar)) continue;
      return formatted("{}{} is {} at byte {}, but the host's struct has {} at byte {}",
                       type.lanes > 1 ? formatted("lane {} of ", lane) : "",
                       path.empty() ? type.name : "the member '" + path + "'",
                       type.kind == Type::Kind::pointer ? "a pointer" : koine::name_of(scalar),
                       number.offset, koine::name_of(other->scalar), other->offset);
    }
    return std::nullopt;
  }

 private:
  std::uint64_t end() const { return host_.back().offset + host_.back().size; }

  std::optional<std::string> compare_record(const Type& type, std::uint64_t offset,
                                            const std::string& path) const {
    const auto record = std::ranges::find_if(kernel_.records, [&](const Record& candidate) {
      return candidate.type.name == type.name && candidate.type.size == type.size;
    });
    if (record == kernel_.records.end() || record->is_union) return std::nullopt;
    for (const Field& field : record->fields) {
      if (field.type.size == 0 || is_padding_name(field.name)) continue;
      const std::string name = path + (path.empty() || field.name.empty() ? "" : ".") + field.name;
      std::uint64_t count = 1;
      for (const std::uint64_t extent : field.extents) count *= extent;
      const bool is_array = !field.extents.empty();
      std::uint64_t place = offset + field.offset;
      for (std::uint64_t i = 0; i < count && place < end(); ++i, place += field.type.size) {
        const std::string element = is_array ? formatted("{}[{}]", name, i) : name;
        if (auto fault = compare(field.type, place, element, is_array)) return fault;
      }
    }
    return std::nullopt;
  }

  /// Null unless the host has something else there.
  const HostMember* misread_by(const KernelNumber& number) const {
    const std::uint64_t size = koine::size_of(number.scalar);
    const auto first = std::ranges::upper_bound(
        host_, number.offset, {},
        [](const HostMember& member) { return member.offset + member.size; });
    const std::span there{first, std::ranges::lower_bound(first, host_.end(), number.offset + size,
                                                          {}, &HostMember::offset)};
    const bool is_cut_short = host_.size() == HostMembers::most && number.offset + size > end();
    // Bytes may hold anything.
    if (there.empty() || size == 1 || is_cut_short ||
        !std::ranges::all_of(there, &HostMember::is_number)) {
      return nullptr;
    }
    const HostMember& member = there.front();
    const bool is_integer = !is_floating(number.scalar);
    if (member.offset == number.offset) {
      // `cl_half` is an integer, and a wider integer begins with its low bits.
      const bool is_same = member.scalar == number.scalar || (size == 2 && member.size == 2);
      if (is_same || (is_integer && !is_floating(member.scalar) && member.size >= size))
        return nullptr;
    }
    std::uint64_t covered = 0;
    for (const HostMember& part : there) {
      const bool is_byte = part.scalar == Scalar::i8 || part.scalar == Scalar::u8;
      const bool is_packed = is_integer && number.is_one_of_many && !is_floating(part.scalar);
      if (!is_byte && !is_packed) return &part;
      covered += part.size;
    }
    return covered < size ? &member : nullptr;
  }

  std::vector<HostMember> host_;
  const Signature& kernel_;
};

}  // namespace

void MemberLog::note(const HostMember& member, bool is_flag, std::span<std::byte> value) {
  // No two neighbours have the same mark, and none makes a NaN.
  const std::size_t mark = is_second_round ? 126 - members.size() % 63 : 1 + members.size() % 63;
  if (is_flag) {
    value.front() = std::byte{!is_second_round};
  } else if (member.is_number) {
    std::ranges::fill(value, static_cast<std::byte>(mark));
  }
  members.push_back(member);
  values.emplace_back(value.begin(), value.end());
}

std::optional<std::string> misread_member(const HostMembers& host, std::uint32_t size,
                                          const Type& wanted, const Signature& kernel) {
  std::vector<HostMember> members = located_members(host, size);
  if (members.empty()) return std::nullopt;
  return MemberComparison{std::move(members), kernel}.compare(wanted, 0, "", false);
}

const HostMembers* lasting_members(std::vector<HostMember> members) {
  static auto& lists = *new std::map<std::vector<HostMember>, HostMembers>;
  const std::lock_guard lock{os::table_mutex()};
  const auto [place, is_new] = lists.try_emplace(std::move(members));
  if (is_new) place->second.listed = place->first;
  return &place->second;
}

}  // namespace koine::detail
