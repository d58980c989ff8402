// The header of a .kbin file, and the choice of a reader for its body.

#include "module/kbin.hpp"

#include <algorithm>
#include <cstddef>

#include "module/enqueue.hpp"
#include "module/image.hpp"
#include "module/pipe.hpp"
#include "module/report.hpp"
#include "module/schema.hpp"
#include "module/version1.hpp"
#include "support/formatted.hpp"
#include "support/hash.hpp"

namespace koine::kbin {
namespace {

using module::Malformed;

// Compiled kernels have these layouts built in.
using module::ChildRow, module::EnqueueHeader, module::EnqueueRequest, module::FailedAccess,
    module::FailedSite, module::ImageShape, module::ReportHeader;
static_assert(sizeof(EnqueueHeader) == 32 && offsetof(EnqueueHeader, capacity) == 8 &&
              offsetof(EnqueueHeader, last_event) == 16 &&
              offsetof(EnqueueHeader, largest_group) == 24);
static_assert(sizeof(EnqueueRequest) == 88 && offsetof(EnqueueRequest, kind) == 4 &&
              offsetof(EnqueueRequest, subject) == 8 &&
              offsetof(EnqueueRequest, wait_count) == 12 &&
              offsetof(EnqueueRequest, ticket) == 16 && offsetof(EnqueueRequest, event) == 20 &&
              offsetof(EnqueueRequest, work_dim) == 24 &&
              offsetof(EnqueueRequest, local_size) == 28 && offsetof(EnqueueRequest, offset) == 40);
static_assert(static_cast<int>(module::RequestKind::marker) == 1 &&
              static_cast<int>(module::RequestKind::set_status) == 2 &&
              static_cast<int>(module::RequestKind::profile) == 3);
static_assert(sizeof(ChildRow) == 24 && offsetof(ChildRow, groups_x) == 8 &&
              offsetof(ChildRow, groups_y) == 16);
static_assert(sizeof(ImageShape) == 32 && offsetof(ImageShape, height) == 4 &&
              offsetof(ImageShape, depth) == 8 && offsetof(ImageShape, channel_order) == 12 &&
              offsetof(ImageShape, channel_type) == 16 && offsetof(ImageShape, pixel_size) == 20 &&
              offsetof(ImageShape, row_pitch) == 24);
static_assert(sizeof(ReportHeader) == 14544 && offsetof(ReportHeader, capacity) == 8 &&
              offsetof(ReportHeader, failures) == 16);
static_assert(sizeof(FailedSite) == 1816 && offsetof(FailedSite, lowest) == 4 &&
              offsetof(FailedSite, count) == 8 && offsetof(FailedSite, places_taken) == 16);
static_assert(sizeof(FailedAccess) == 56 && offsetof(FailedAccess, offset) == 8 &&
              offsetof(FailedAccess, size) == 16 && offsetof(FailedAccess, object_size) == 24);
static_assert(sizeof(module::PipeHeader) == 256 && offsetof(module::PipeHeader, ever_read) == 64 &&
              offsetof(module::PipeHeader, ever_written) == 128);
static_assert(module::sampler_texture_shift == 8 && module::texture_count == 4);

/// As in PNG, the later bytes show a transfer that has changed line ends.
constexpr std::string_view kbin_magic = "\x89KBIN\r\n\x1A";
constexpr std::size_t kbin_name_size = 5;
constexpr std::size_t version_at = 8;
constexpr std::size_t length_at = 12;
constexpr std::size_t checksum_at = 20;
static_assert(checksum_at + content_hash_size == header_size);

std::string little_endian(std::uint64_t value, std::size_t size) {
  std::string bytes;
  for (; bytes.size() < size; value >>= 8) bytes += static_cast<char>(value & 0xFF);
  return bytes;
}

std::uint64_t from_little_endian(std::string_view bytes) {
  std::uint64_t value = 0;
  for (std::size_t i = bytes.size(); i-- > 0;) value = value << 8 | (bytes[i] & 0xFFU);
  return value;
}

std::string_view checked_body(std::string_view bytes) {
  if (bytes.empty()) throw Malformed{"it is empty"};
  if (!has_magic(bytes) && !kbin_magic.starts_with(bytes)) {
    throw Malformed{"it is no .kbin file; `koine compile` makes one"};
  }
  if (bytes.size() < header_size) throw Malformed{"it is cut short, within its header"};
  if (!bytes.starts_with(kbin_magic)) {
    throw Malformed{"it is damaged, as if it had been copied as text with its line ends changed"};
  }
  const std::uint32_t version = version_of(bytes);
  if (version > format_version) {
    throw Malformed{
        formatted("it has version {} of the format, and this Koine reads up to version {}; use a "
                  "newer Koine, or compile it again with this one",
                  version, format_version)};
  }
  const std::uint64_t length = from_little_endian(bytes.substr(length_at, 8));
  const std::string_view body = bytes.substr(header_size);
  if (body.size() != length) {
    throw Malformed{formatted("it is {}: {} bytes follow its header, which says {}",
                              body.size() < length ? "cut short" : "too long", body.size(),
                              length)};
  }
  if (version == 0 || bytes.substr(checksum_at, content_hash_size) != content_hash(body)) {
    throw Malformed{"it is damaged: its checksum is wrong"};
  }
  return body;
}

Contents read_body(std::string_view body, std::uint32_t version) {
  if (version == 1) return version1::read_body(body);
  auto contents = module::tagged::from_bytes<Contents>(body);
  // They would name files of the machine that loads it.
  for (Entry& entry : contents.entries) entry.module.dependencies.clear();
  return contents;
}

}  // namespace

bool has_magic(std::string_view bytes) {
  return bytes.starts_with(kbin_magic.substr(0, kbin_name_size)) ||
         bytes.starts_with(version1::object_magic);
}

std::uint32_t version_of(std::string_view bytes) {
  if (bytes.starts_with(version1::object_magic)) return 1;
  return from_little_endian(bytes.substr(version_at, 4));
}

std::string sealed(std::string_view body, std::uint32_t version) {
  return (std::string{kbin_magic} + little_endian(version, 4) + little_endian(body.size(), 8) +
          content_hash(body))
      .append(body);
}

std::string encode(Contents contents) {
  for (Entry& entry : contents.entries) entry.module.dependencies.clear();
  return sealed(module::tagged::to_bytes(contents));
}

Contents decode(std::string_view bytes) {
  const bool is_old_object = bytes.starts_with(version1::object_magic);
  const std::string_view body = is_old_object ? bytes : checked_body(bytes);
  try {
    Contents contents =
        is_old_object ? version1::read_object(bytes) : read_body(body, version_of(bytes));
    check_consistency(contents);
    return contents;
  } catch (const Malformed& fault) {
    throw Malformed{
        formatted("it {}: {}", is_old_object ? "is damaged" : "was written wrongly", fault.what())};
  }
}

}  // namespace koine::kbin
