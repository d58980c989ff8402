// Version 1 of the .kbin format. Fields are stored by name and enumerators by checked numbers, so a
// change to a struct fails to compile here rather than changing the format. After a release, such a
// change needs a `Version2` beside `Version1`, which stays as it is and goes on reading old files.

#include "module/kbin.hpp"

#include <algorithm>
#include <cstddef>

#include "module/enqueue.hpp"
#include "module/image.hpp"
#include "module/report.hpp"
#include "module/wire.hpp"
#include "support/formatted.hpp"
#include "support/hash.hpp"

namespace koine::kbin {
namespace {

using module::EntryPoint;
using module::Malformed;
using module::Module;
using module::Slot;

template <class T, class Wanted>
concept Is = std::same_as<std::remove_const_t<T>, Wanted>;

/// Stores these members of a struct, which has `unstored` more.
template <std::size_t unstored = 0, class T, class... Members>
void stored(T& /*object*/, auto visit, Members&... members) {
  static_assert(module::member_count<std::remove_const_t<T>>() == sizeof...(members) + unstored,
                "the .kbin format must say what becomes of every member");
  visit(members...);
}

/// Whether the value is one of these, which are stored as 0, 1, 2...
template <auto... all>
bool among(auto value) {
  constexpr std::array numbers{static_cast<std::size_t>(all)...};
  static_assert(std::ranges::is_sorted(numbers) && numbers.back() + 1 == numbers.size(),
                "stored enumerators must keep their numbers");
  return static_cast<std::size_t>(value) < numbers.size();
}

struct Version1 {
  static void with_members(Is<Contents> auto& c, auto visit) {
    stored(c, visit, c.producer, c.options, c.signatures, c.entries, c.units, c.includes);
  }
  static void with_members(Is<KeptUnit> auto& u, auto visit) {
    stored(u, visit, u.sources, u.headers, u.options);
  }
  static void with_members(Is<Source> auto& s, auto visit) { stored(s, visit, s.name, s.text); }
  static void with_members(Is<Entry> auto& e, auto visit) {
    stored(e, visit, e.module, e.needs_fp64, e.driver, e.driver_code);
  }
  static void with_members(Is<Module> auto& m, auto visit) {
    stored<1>(m, visit, m.target, m.format, m.code, m.driver_options, m.kernels, m.children,
              m.samplers, m.print_formats, m.strings, m.checks, m.variables_size, m.initial_bytes,
              m.initializer, m.warnings);
  }
  static void with_members(Is<module::InitialBytes> auto& i, auto visit) {
    stored(i, visit, i.offset, i.bytes);
  }
  static void with_members(Is<module::Checks> auto& c, auto visit) {
    stored(c, visit, c.of_bounds, c.sites, c.objects);
  }
  static void with_members(Is<module::Checks::Site> auto& s, auto visit) {
    stored(s, visit, s.kind, s.file, s.text, s.line);
  }
  static void with_members(Is<module::Checks::Object> auto& o, auto visit) {
    stored(o, visit, o.name, o.element_size);
  }
  static void with_members(Is<module::PrintFormat> auto& f, auto visit) {
    stored(f, visit, f.text, f.lanes);
  }
  static void with_members(Is<module::Kernel> auto& k, auto visit) {
    stored(k, visit, k.signature, k.entry_points, k.observes_groups, k.largest_group, k.local_size,
           k.dynamic_local_size, k.payload_words);
  }
  static void with_members(Is<EntryPoint> auto& e, auto visit) {
    stored(e, visit, e.symbol, e.covers, e.padded, e.items_per_thread, e.least_items,
           e.may_start_early, e.slots, e.row);
  }
  static void with_members(Is<Slot> auto& s, auto visit) { stored(s, visit, s.source, s.index); }
  static void with_members(Is<Signature> auto& s, auto visit) {
    stored(s, visit, s.name, s.parameters, s.records, s.required_group_size, s.attributes,
           s.needs_uniform_groups);
  }
  static void with_members(Is<Parameter> auto& p, auto visit) {
    stored(p, visit, p.name, p.kind, p.type, p.spelling, p.is_const, p.is_volatile, p.is_restrict,
           p.image_kind, p.is_read, p.is_written);
  }
  static void with_members(Is<Record> auto& r, auto visit) {
    stored(r, visit, r.type, r.is_union, r.fields);
  }
  static void with_members(Is<Field> auto& f, auto visit) {
    stored(f, visit, f.name, f.type, f.offset, f.extents);
  }
  static void with_members(Is<Type> auto& t, auto visit) {
    stored(t, visit, t.kind, t.name, t.scalar, t.lanes, t.size, t.alignment);
  }

  static bool knows(Module::Format value) {
    using enum Module::Format;
    return among<opencl_c, cpp, ptx, cubin, amd_code_object>(value);
  }
  static bool knows(EntryPoint::Covers value) {
    using enum EntryPoint::Covers;
    return among<region, whole_range, child_regions>(value);
  }
  static bool knows(Slot::Source value) {
    using enum Slot::Source;
    return among<argument, slice_offset, local_offset, work_dim, global_size, global_size_32,
                 global_offset, enqueued_local_size, group_count, first_group, report_buffer,
                 program_variables, image_shape, image_textures, enqueue_buffer, ticket,
                 child_table, argument_size, group_rows, argument_details>(value);
  }
  static bool knows(module::Checks::Site::Kind value) {
    using enum module::Checks::Site::Kind;
    return among<assertion, read, write>(value);
  }
  static bool knows(Parameter::Kind kind) {
    using enum Parameter::Kind;
    return among<value, global_pointer, constant_pointer, local_pointer, image, sampler, pipe,
                 queue>(kind);
  }
  static bool knows(ImageKind value) {
    using enum ImageKind;
    return among<image_1d, image_1d_buffer, image_1d_array, image_2d, image_2d_array, image_3d,
                 image_2d_depth, image_2d_array_depth>(value);
  }
  static bool knows(Type::Kind value) {
    using enum Type::Kind;
    return among<number, record, pointer, opaque>(value);
  }
  static bool knows(Scalar value) {
    using enum Scalar;
    return among<boolean, i8, u8, i16, u16, i32, u32, i64, u64, f16, f32, f64>(value);
  }
};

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
static_assert(static_cast<int>(EnqueueRequest::Kind::marker) == 1 &&
              static_cast<int>(EnqueueRequest::Kind::set_status) == 2 &&
              static_cast<int>(EnqueueRequest::Kind::profile) == 3);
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
  const std::uint64_t version = from_little_endian(bytes.substr(version_at, 4));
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

}  // namespace

bool has_magic(std::string_view bytes) {
  return bytes.starts_with(kbin_magic.substr(0, kbin_name_size));
}

std::string sealed(std::string_view body) {
  return (std::string{kbin_magic} + little_endian(format_version, 4) +
          little_endian(body.size(), 8) + content_hash(body))
      .append(body);
}

std::string encode(const Contents& contents) {
  module::Writer<Version1> writer;
  writer.put(contents);
  return sealed(writer.bytes);
}

Contents decode(std::string_view bytes) {
  module::Reader<Version1> reader{checked_body(bytes)};
  try {
    auto contents = reader.next<Contents>();
    if (!reader.at_end()) throw Malformed{"bytes follow its last field"};
    check_consistency(contents);
    return contents;
  } catch (const Malformed& fault) {
    throw Malformed{formatted("it was written wrongly: {}", fault.what())};
  }
}

}  // namespace koine::kbin
