#pragma once

// Structs as bytes, in the wire format of Protocol Buffers. schema.hpp gives each member its tag,
// and docs/kbin.md says how each type is stored. A reader skips tags that it does not know, and a
// member whose tag is absent keeps its default.

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <optional>
#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "module/malformed.hpp"

namespace koine::module::tagged {

using Tag = protozero::pbf_tag_type;
using Reader = protozero::pbf_reader;
using Writer = protozero::pbf_writer;

/// The members of a struct: a `message`.
template <class T>
inline constexpr auto schema = nullptr;

/// The highest enumerator of a type.
template <class Enum>
inline constexpr auto last = nullptr;

/// Whether a list leaves out such an item when it holds an enumerator that this reader does not
/// know. Elsewhere, such an enumerator makes the whole `Malformed`.
template <class T>
inline constexpr bool may_be_passed_over = false;

class UnknownEnumerator : public Malformed {
 public:
  UnknownEnumerator() : Malformed{"a kind is unknown, unless a newer Koine knows it"} {}
};

template <class T>
struct Member {
  Tag tag;
  void (*write)(Writer& writer, const T& owner);
  void (*read)(Reader& reader, T& owner);
};

template <class T>
concept Number = std::integral<T> || std::is_enum_v<T>;

/// The next field's bytes, if it has that type.
inline Reader& expect(Reader& reader, protozero::pbf_wire_type type) {
  if (!reader.has_wire_type(type)) throw Malformed{"a field has the wrong type"};
  return reader;
}

inline Reader message_in(Reader& reader) {
  return expect(reader, protozero::pbf_wire_type::length_delimited).get_message();
}

template <class T>
std::string to_bytes(const T& object) {
  std::string bytes;
  Writer writer{bytes};
  for (const Member<T>& member : schema<T>) member.write(writer, object);
  return bytes;
}

template <class T>
void read_members(Reader fields, T& object) {
  while (fields.next()) {
    const auto member = std::ranges::find(schema<T>, fields.tag(), &Member<T>::tag);
    member == schema<T>.end() ? fields.skip() : member->read(fields, object);
  }
}

/// Throws `Malformed`, and takes memory in proportion to `bytes` whatever those hold.
template <class T>
T from_bytes(std::string_view bytes) {
  try {
    T object{};
    read_members(Reader{bytes.data(), bytes.size()}, object);
    return object;
  } catch (const protozero::end_of_buffer_exception&) {
    throw Malformed{"the data is cut short"};
  } catch (const protozero::exception&) {
    throw Malformed{"a tag or a number is impossible"};
  }
}

/// How a value becomes fields of one tag, and how one of those fields is read. This is for structs.
template <class T>
struct Codec {
  static void write(Writer& writer, Tag tag, const T& value) {
    writer.add_message(tag, to_bytes(value));
  }
  static void read(Reader& reader, T& value) { read_members(message_in(reader), value); }
};

template <Number T>
struct Codec<T> {
  static bool is_known(std::uint64_t number) {
    if constexpr (std::is_enum_v<T>) return number <= static_cast<std::uint64_t>(T{last<T>});
    return true;
  }
  static void write(Writer& writer, Tag tag, T value) {
    const auto number = static_cast<std::uint64_t>(value);
    if (!is_known(number)) throw std::logic_error{"schema.hpp lacks an enumerator"};
    writer.add_uint64(tag, number);
  }
  static void read(Reader& reader, T& value) {
    const std::uint64_t number = expect(reader, protozero::pbf_wire_type::varint).get_uint64();
    if (!is_known(number)) throw UnknownEnumerator{};
    value = static_cast<T>(number);
    if (static_cast<std::uint64_t>(value) != number) throw Malformed{"a number is out of range"};
  }
};

template <>
struct Codec<std::string> {
  static void write(Writer& writer, Tag tag, const std::string& text) {
    writer.add_bytes(tag, text);
  }
  static void read(Reader& reader, std::string& text) {
    text = expect(reader, protozero::pbf_wire_type::length_delimited).get_bytes();
  }
};

template <class T>
struct Codec<std::vector<T>> {
  static void write(Writer& writer, Tag tag, const std::vector<T>& items) {
    for (const T& item : items) Codec<T>::write(writer, tag, item);
  }
  static void read(Reader& reader, std::vector<T>& items) {
    try {
      Codec<T>::read(reader, items.emplace_back());
    } catch (const UnknownEnumerator&) {
      if (!may_be_passed_over<T>) throw;
      items.pop_back();
    }
  }
};

/// A message whose tags count its items from 1.
template <class T, std::size_t n>
struct Codec<std::array<T, n>> {
  static void write(Writer& writer, Tag tag, const std::array<T, n>& items) {
    Writer inner{writer, tag};
    for (Tag i = 0; i < n; ++i) Codec<T>::write(inner, i + 1, items[i]);
  }
  static void read(Reader& reader, std::array<T, n>& items) {
    for (Reader inner = message_in(reader); inner.next();) {
      inner.tag() > n ? inner.skip() : Codec<T>::read(inner, items[inner.tag() - 1]);
    }
  }
};

template <class T>
struct Codec<std::optional<T>> {
  static void write(Writer& writer, Tag tag, const std::optional<T>& value) {
    if (value) Codec<T>::write(writer, tag, *value);
  }
  static void read(Reader& reader, std::optional<T>& value) {
    Codec<T>::read(reader, value.emplace());
  }
};

/// A message with the list under tag 1, since an empty list has no field to show that it is there.
template <class T>
struct Codec<std::optional<std::vector<T>>> {
  using List = std::vector<T>;

  static void write(Writer& writer, Tag tag, const std::optional<List>& items) {
    if (!items) return;
    std::string bytes;
    Writer inner{bytes};
    Codec<List>::write(inner, 1, *items);
    writer.add_message(tag, bytes);
  }
  static void read(Reader& reader, std::optional<List>& items) {
    items.emplace();
    for (Reader inner = message_in(reader); inner.next(1);) Codec<List>::read(inner, *items);
  }
};

template <Tag tag, auto pointer, class Owner, class Value>
constexpr Member<Owner> member_at(Value Owner::* /*pointer*/) {
  return {
      tag,
      [](Writer& writer, const Owner& owner) { Codec<Value>::write(writer, tag, owner.*pointer); },
      [](Reader& reader, Owner& owner) { Codec<Value>::read(reader, owner.*pointer); }};
}

template <Tag tag, auto pointer>
inline constexpr auto field = member_at<tag, pointer>(pointer);

/// Stands for any member in an aggregate's initialiser.
struct AnyMember {
  template <class T>
  operator T() const;
};

template <class T, class... Members>
constexpr std::size_t member_count() {
  if constexpr (requires { T{Members{}..., AnyMember{}}; }) {
    return member_count<T, Members..., AnyMember>();
  } else {
    return sizeof...(Members);
  }
}

/// It does not compile if a member is forgotten, or the tags do not rise.
template <class T, class... Rest>
consteval auto message(Member<T> first, Rest... rest) {
  if constexpr (std::is_aggregate_v<T>) {
    static_assert(member_count<T>() == 1 + sizeof...(rest), "every member needs a tag");
  }
  const std::array members{first, rest...};
  if (std::ranges::adjacent_find(members, std::greater_equal{}, &Member<T>::tag) != members.end()) {
    throw std::logic_error{"tags must rise"};
  }
  return members;
}

}  // namespace koine::module::tagged
