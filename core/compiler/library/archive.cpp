#include "compiler/library/archive.hpp"

#include <algorithm>
#include <cstring>
#include <ranges>
#include <span>

namespace koine::compiler {
namespace {

// An archive is a count, that many rows, and the text that the rows point into.

struct TextSpan {
  std::uint32_t start;
  std::uint32_t size;
};

struct IndexRow {
  TextSpan key;
  TextSpan spelling;
  TextSpan function;
  std::uint16_t is_standard;
  std::uint16_t is_predicate;
};

using RowCount = std::uint32_t;

constexpr std::size_t row_position(std::size_t row) {
  return sizeof(RowCount) + row * sizeof(IndexRow);
}

ArchiveEntry entry_at(std::string_view archive, std::size_t row) {
  IndexRow fields{};
  std::memcpy(&fields, archive.data() + row_position(row), sizeof fields);
  const auto text = [&](TextSpan span) { return archive.substr(span.start, span.size); };
  return {text(fields.key), text(fields.spelling), text(fields.function), fields.is_standard != 0,
          fields.is_predicate != 0};
}

}  // namespace

std::string signature_key(std::string_view layer, std::string_view name,
                          const std::vector<const ir::Type*>& parameters) {
  std::string key = std::string{layer} + ":" + std::string{name} + "(";
  for (const ir::Type* parameter : parameters) {
    if (key.back() != '(') key += ',';
    key += ir::type_name(parameter);
  }
  return key + ")";
}

std::string spaces_key(const std::vector<const ir::Type*>& parameters) {
  std::string key;
  for (const ir::Type* parameter : parameters) {
    if (parameter->is_pointer()) key += std::to_string(static_cast<int>(parameter->pointee.space));
  }
  return key;
}

std::string pack_archive(std::vector<ArchiveEntry> entries) {
  std::ranges::sort(entries, {}, &ArchiveEntry::key);
  const auto count = static_cast<RowCount>(entries.size());
  std::string archive(row_position(count), '\0');
  std::memcpy(archive.data(), &count, sizeof count);
  const auto append = [&](std::string_view text) {
    const TextSpan span{static_cast<std::uint32_t>(archive.size()),
                        static_cast<std::uint32_t>(text.size())};
    archive += text;
    return span;
  };
  // The keys lie together, so that a search touches few pages.
  std::vector<IndexRow> rows;
  rows.reserve(count);
  for (const ArchiveEntry& entry : entries) {
    rows.push_back({append(entry.key), {}, {}, entry.is_standard, entry.is_predicate});
  }
  for (std::size_t row = 0; row < count; ++row) {
    rows[row].spelling = append(entries[row].spelling);
    rows[row].function = append(entries[row].function);
    std::memcpy(archive.data() + row_position(row), &rows[row], sizeof(IndexRow));
  }
  return archive;
}

std::vector<ArchiveEntry> search_archive(std::string_view archive, std::string_view prefix,
                                         std::size_t limit) {
  RowCount count = 0;
  std::memcpy(&count, archive.data(), sizeof count);
  const auto rows = std::views::iota(RowCount{0}, count);
  auto row = std::ranges::partition_point(
      rows, [&](RowCount candidate) { return entry_at(archive, candidate).key < prefix; });
  std::vector<ArchiveEntry> found;
  for (; row != rows.end() && found.size() < limit; ++row) {
    const ArchiveEntry entry = entry_at(archive, *row);
    if (!entry.key.starts_with(prefix)) break;
    found.push_back(entry);
  }
  return found;
}

}  // namespace koine::compiler
