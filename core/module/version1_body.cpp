// .kbin version 1, frozen. Fields have no tags: they follow each other in the order in which they
// are read here. A number is LEB128, and text and lists are a count and their items.

#include <concepts>
#include <utility>

#include "module/version1.hpp"

namespace koine::kbin::version1 {
namespace {

using module::Malformed;

class BodyReader {
 public:
  explicit BodyReader(std::string_view bytes) : rest_{bytes} {}

  Contents contents() {
    Contents c;
    fields(c.producer, c.options, c.signatures, c.entries, c.units, c.includes);
    if (!rest_.empty()) throw Malformed{"bytes follow its last field"};
    return c;
  }

 private:
  enum class Covers : std::uint8_t { region, whole_range, child_regions };

  void fields(auto&... members) { (get(members), ...); }

  std::string_view take(std::uint64_t size) {
    if (size > rest_.size()) throw Malformed{"the data is cut short"};
    return std::exchange(rest_, rest_.substr(size)).substr(0, size);
  }

  std::uint64_t varint() {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const auto byte = static_cast<std::uint8_t>(take(1)[0]);
      value |= std::uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return value;
    }
    throw Malformed{"a number is too long"};
  }

  /// One of these, which are stored as 0, 1, 2...
  template <auto... all>
  auto choice() {
    constexpr std::array choices{all...};
    const std::uint64_t index = varint();
    if (index >= choices.size()) throw Malformed{"a kind is unknown"};
    return choices[index];
  }

  template <std::unsigned_integral T>
  void get(T& value) {
    const std::uint64_t wide = varint();
    value = static_cast<T>(wide);
    if (static_cast<std::uint64_t>(value) != wide) throw Malformed{"a number is out of range"};
  }

  void get(std::string& text) { text = take(varint()); }

  /// The count is not trusted with a reservation: the bytes run out first.
  template <class T>
  void get(std::vector<T>& items) {
    for (std::uint64_t left = varint(); left > 0; --left) get(items.emplace_back());
  }

  template <class T>
  void get(std::array<T, 3>& items) {
    fields(items[0], items[1], items[2]);
  }

  template <class T>
  void get(std::optional<T>& value) {
    if (choice<false, true>()) get(value.emplace());
  }

  void get(Scalar& scalar) {
    using enum Scalar;
    scalar = choice<boolean, i8, u8, i16, u16, i32, u32, i64, u64, f16, f32, f64>();
  }
  void get(Type::Kind& kind) {
    using enum Type::Kind;
    kind = choice<number, record, pointer, opaque>();
  }
  void get(Parameter::Kind& kind) {
    using enum Parameter::Kind;
    kind = choice<value, global_pointer, constant_pointer, local_pointer, image, sampler, pipe,
                  queue>();
  }
  void get(ImageKind& kind) {
    using enum ImageKind;
    kind = choice<image_1d, image_1d_buffer, image_1d_array, image_2d, image_2d_array, image_3d,
                  image_2d_depth, image_2d_array_depth>();
  }
  void get(module::Slot::Source& source) {
    using enum module::Slot::Source;
    source = choice<argument, slice_offset, local_offset, work_dim, global_size, global_size_32,
                    global_offset, enqueued_local_size, group_count, first_group, report_buffer,
                    program_variables, image_shape, image_textures, enqueue_buffer, ticket,
                    child_table, argument_size>();
  }
  void get(module::Checks::Site::Kind& kind) {
    using enum module::Checks::Site::Kind;
    kind = choice<assertion, read, write>();
  }
  void get(module::CodeUnit::Format& format) {
    using enum module::CodeUnit::Format;
    format = choice<opencl_c, cpp, ptx, cubin, amd_code_object>();
  }

  void get(Source& s) { fields(s.name, s.text); }
  void get(KeptUnit& u) { fields(u.sources, u.headers, u.options); }
  void get(Type& t) { fields(t.kind, t.name, t.scalar, t.lanes, t.size, t.alignment); }
  void get(Field& f) { fields(f.name, f.type, f.offset, f.extents); }
  void get(Record& r) { fields(r.type, r.is_union, r.fields); }
  void get(Parameter& p) {
    fields(p.name, p.kind, p.type, p.spelling, p.is_const, p.is_volatile, p.is_restrict,
           p.image_kind, p.is_read, p.is_written);
  }
  void get(Signature& s) {
    fields(s.name, s.parameters, s.records, s.required_group_size, s.attributes,
           s.needs_uniform_groups);
  }
  void get(module::Slot& s) { fields(s.source, s.index); }
  void get(module::PrintFormat& f) { fields(f.text, f.lanes); }
  void get(module::Checks::Site& s) { fields(s.kind, s.file, s.text, s.line); }
  void get(module::Checks::Object& o) { fields(o.name, o.element_size); }
  void get(module::Checks& c) { fields(c.of_bounds, c.sites, c.objects); }
  void get(module::InitialBytes& i) { fields(i.offset, i.bytes); }

  void get_entry_point(module::Variant& v, Covers expected) {
    using Kind = module::Condition::Kind;
    get(v.symbol);
    if (choice<Covers::region, Covers::whole_range, Covers::child_regions>() != expected) {
      throw Malformed{"an entry point is out of place"};
    }
    std::uint64_t least_items = 0;
    fields(v.padded, v.items_per_thread, least_items, v.may_start_early, v.slots, v.row);
    if (expected != Covers::whole_range) return;
    if (least_items != 0) v.conditions.push_back({Kind::least_items, least_items});
    v.conditions.push_back({Kind::whole_range});
  }

  /// Every entry point of a kernel but its last covers a whole range.
  void get_kernels(std::vector<module::Kernel>& kernels, Covers last) {
    for (std::uint64_t count = varint(); count > 0; --count) {
      module::Kernel& k = kernels.emplace_back();
      get(k.signature);
      for (std::uint64_t left = varint(); left > 0; --left) {
        get_entry_point(k.variants.emplace_back(), left == 1 ? last : Covers::whole_range);
      }
      fields(k.observes_groups, k.largest_group, k.local_size, k.dynamic_local_size,
             k.payload_words);
    }
  }

  void get(module::Module& m) {
    module::CodeUnit& unit = m.units.emplace_back();
    fields(m.target, unit.format, unit.code, m.driver_options);
    get_kernels(m.kernels, Covers::region);
    get_kernels(m.children, Covers::child_regions);
    fields(m.samplers, m.print_formats, m.strings, m.checks, m.variables_size, m.initial_bytes,
           m.initializer, m.warnings);
  }

  void get(Entry& e) {
    fields(e.module, e.needs_fp64, e.driver, e.driver_codes.emplace_back());
    if (e.driver.empty()) e.driver_codes.clear();
  }

  std::string_view rest_;
};

}  // namespace

Contents read_body(std::string_view body) { return BodyReader{body}.contents(); }

}  // namespace koine::kbin::version1
