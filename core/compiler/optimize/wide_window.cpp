#include "compiler/optimize/wide_window.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "compiler/ir/build.hpp"
#include "compiler/ir/query.hpp"
#include "module/specialization.hpp"

namespace koine::compiler {
namespace {

// Every target is little-endian.
constexpr std::int64_t bytes_in_word = 4;

/// Always a vector, since Clang takes those to alias anything.
const ir::Type* window_type(ir::Types& types, const WideWindow& window) {
  return window.size == bytes_in_word
             ? types.number(Scalar::u8, bytes_in_word)
             : types.number(Scalar::u32, static_cast<unsigned>(window.size / bytes_in_word));
}

const ir::Type* unsigned_of_size(ir::Types& types, std::int64_t size) {
  return types.scalar(ir::integer_scalar(static_cast<unsigned>(8 * size), false));
}

bool is_worth_joining(const WideWindow& window, bool is_for_stores) {
  std::int64_t bytes = 0;
  bool has_several = false;
  for (const NarrowAccess& member : window.members) {
    bytes += member.size();
    has_several |= member.offset != window.members.front().offset;
  }
  return has_several && (!is_for_stores || bytes == window.size);
}

}  // namespace

std::vector<WideWindow> find_windows(std::vector<NarrowAccess> accesses, std::uint64_t alignment,
                                     bool is_for_stores) {
  std::int64_t first = INT64_MAX;
  std::int64_t end = INT64_MIN;
  for (const NarrowAccess& access : accesses) {
    first = std::min(first, access.offset);
    end = std::max(end, access.offset + access.size());
  }
  std::vector<WideWindow> windows;
  for (auto size = static_cast<std::int64_t>(std::min(alignment, module::widest_access));
       size >= bytes_in_word; size /= 2) {
    const auto start_of = [&](const NarrowAccess& access) { return access.offset & -size; };
    std::map<std::int64_t, WideWindow> found;
    for (const NarrowAccess& access : accesses) {
      const std::int64_t start = start_of(access);
      if (access.size() < size && start >= first && start + size <= end)
        found.try_emplace(start, WideWindow{start, size}).first->second.members.push_back(access);
    }
    std::erase_if(found,
                  [&](auto& entry) { return !is_worth_joining(entry.second, is_for_stores); });
    std::erase_if(accesses,
                  [&](const NarrowAccess& access) { return found.contains(start_of(access)); });
    for (auto& [start, window] : found) windows.push_back(std::move(window));
  }
  return windows;
}

ir::Expression window_place(ir::Types& types, const WideWindow& window,
                            const NarrowAccess& member) {
  const ir::Qualifiers qualifiers = ir::qualifiers_of(*member.place);
  ir::Expression address = ir::address_of(types, *member.place);
  if (member.offset != window.offset) {
    address = ir::arithmetic(
        types, ir::BinaryOp::subtract,
        ir::convert(types.pointer(types.scalar(Scalar::u8), qualifiers), std::move(address)),
        ir::constant(types.scalar(Scalar::i32), member.offset - window.offset));
  }
  return ir::dereference(
      ir::convert(types.pointer(window_type(types, window), qualifiers), std::move(address)));
}

ir::Expression unpacked_member(ir::Types& types, ir::Variable* loaded, const WideWindow& window,
                               const NarrowAccess& member) {
  const ir::Type* word = types.scalar(Scalar::u32);
  const std::int64_t within = member.offset - window.offset;
  const auto lane = static_cast<std::uint8_t>(within / bytes_in_word);
  ir::Expression bits;
  if (member.size() > bytes_in_word) {
    const std::array lanes{lane, static_cast<std::uint8_t>(lane + 1)};
    bits = ir::load(ir::swizzle(types, ir::place_of(loaded), lanes));
  } else {
    bits = window.size == bytes_in_word ? ir::reinterpret(word, ir::value_of(loaded))
                                        : ir::lane_of(types, ir::value_of(loaded), lane);
    if (within % bytes_in_word != 0) {
      bits = ir::arithmetic(types, ir::BinaryOp::shift_right, std::move(bits),
                            ir::constant(word, 8 * (within % bytes_in_word)));
    }
    bits = ir::convert(unsigned_of_size(types, member.size()), std::move(bits));
  }
  return ir::reinterpret(member.type, std::move(bits));
}

ir::Expression packed_window(ir::Types& types, const WideWindow& window,
                             std::span<ir::Variable* const> values) {
  const ir::Type* word = types.scalar(Scalar::u32);
  std::map<std::int64_t, ir::Expression> words;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const NarrowAccess& member = window.members[i];
    const std::int64_t within = member.offset - window.offset;
    ir::Expression bits = ir::value_of(values[i]);
    bits = member.size() > bytes_in_word
               ? ir::reinterpret(types.number(Scalar::u32, 2), std::move(bits))
               : ir::convert(word, ir::reinterpret(unsigned_of_size(types, member.size()),
                                                   std::move(bits)));
    if (within % bytes_in_word != 0) {
      bits = ir::arithmetic(types, ir::BinaryOp::shift_left, std::move(bits),
                            ir::constant(word, 8 * (within % bytes_in_word)));
    }
    const auto [found, is_new] = words.try_emplace(within / bytes_in_word);
    found->second = is_new ? std::move(bits)
                           : ir::arithmetic(types, ir::BinaryOp::bit_or, std::move(found->second),
                                            std::move(bits));
  }
  const ir::Type* type = window_type(types, window);
  if (window.size == bytes_in_word) return ir::reinterpret(type, std::move(words.at(0)));
  ir::Expression vector = ir::node(ir::Construct{}, type);
  for (auto& [lane, bits] : words) vector.operands.push_back(std::move(bits));
  return vector;
}

}  // namespace koine::compiler
