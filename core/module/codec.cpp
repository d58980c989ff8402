#include "module/codec.hpp"

#include <concepts>
#include <type_traits>
#include <utility>

#include "support/formatted.hpp"

namespace koine::module {
namespace {

/// Raise this when a released structure changes.
constexpr std::uint32_t codec_version = 1;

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

/// Calls `visit` with all members of a plain struct, so that no field can be forgotten.
template <class T, class Visit>
void with_members(T& object, Visit visit) {
  constexpr std::size_t count = member_count<std::remove_const_t<T>>();
  static_assert(count >= 1 && count <= 16);
#define KOINE_MEMBERS(n, ...)     \
  if constexpr (count == (n)) {   \
    auto& [__VA_ARGS__] = object; \
    visit(__VA_ARGS__);           \
  }
  KOINE_MEMBERS(1, a)
  KOINE_MEMBERS(2, a, b)
  KOINE_MEMBERS(3, a, b, c)
  KOINE_MEMBERS(4, a, b, c, d)
  KOINE_MEMBERS(5, a, b, c, d, e)
  KOINE_MEMBERS(6, a, b, c, d, e, f)
  KOINE_MEMBERS(7, a, b, c, d, e, f, g)
  KOINE_MEMBERS(8, a, b, c, d, e, f, g, h)
  KOINE_MEMBERS(9, a, b, c, d, e, f, g, h, i)
  KOINE_MEMBERS(10, a, b, c, d, e, f, g, h, i, j)
  KOINE_MEMBERS(11, a, b, c, d, e, f, g, h, i, j, k)
  KOINE_MEMBERS(12, a, b, c, d, e, f, g, h, i, j, k, l)
  KOINE_MEMBERS(13, a, b, c, d, e, f, g, h, i, j, k, l, m)
  KOINE_MEMBERS(14, a, b, c, d, e, f, g, h, i, j, k, l, m, n)
  KOINE_MEMBERS(15, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
  KOINE_MEMBERS(16, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
#undef KOINE_MEMBERS
}

template <class T>
concept EncodedAsNumber = std::integral<T> || std::is_enum_v<T>;

class Writer {
 public:
  std::string bytes;

  template <class T>
  void put(const T& value) {
    if constexpr (EncodedAsNumber<T>) {
      auto rest = static_cast<std::uint64_t>(value);
      for (; rest >= 0x80; rest >>= 7) bytes += static_cast<char>(rest | 0x80);
      bytes += static_cast<char>(rest);
    } else {
      with_members(value, [this](const auto&... members) { (put(members), ...); });
    }
  }

  void put(const std::string& text) {
    put(text.size());
    bytes += text;
  }

  template <class T>
  void put(const std::vector<T>& items) {
    put(items.size());
    for (const T& item : items) put(item);
  }

  template <class T, std::size_t n>
  void put(const std::array<T, n>& items) {
    for (const T& item : items) put(item);
  }

  template <class T>
  void put(const std::optional<T>& value) {
    put(value.has_value());
    if (value) put(*value);
  }

  void put(const Reply& reply) {
    put(std::holds_alternative<Module>(reply));
    std::visit([this](const auto& value) { put(value); }, reply);
  }
};

class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_{bytes} {}

  bool at_end() const { return rest_.empty(); }

  template <class T>
  T next() {
    T value{};
    get(value);
    return value;
  }

 private:
  std::string_view take(std::size_t size) {
    if (size > rest_.size()) throw Malformed{"the data is cut short"};
    return std::exchange(rest_, rest_.substr(size)).substr(0, size);
  }

  std::uint64_t number() {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const auto byte = static_cast<std::uint8_t>(take(1)[0]);
      value |= std::uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return value;
    }
    throw Malformed{"a number is too long"};
  }

  template <class T>
  void get(T& value) {
    if constexpr (EncodedAsNumber<T>) {
      const std::uint64_t wide = number();
      value = static_cast<T>(wide);
      if (static_cast<std::uint64_t>(value) != wide) throw Malformed{"a number is out of range"};
    } else {
      with_members(value, [this](auto&... members) { (get(members), ...); });
    }
  }

  void get(std::string& text) { text = take(number()); }

  // The count is not trusted with a reservation: the bytes run out first.
  template <class T>
  void get(std::vector<T>& items) {
    for (std::uint64_t left = number(); left > 0; --left) get(items.emplace_back());
  }

  template <class T, std::size_t n>
  void get(std::array<T, n>& items) {
    for (T& item : items) get(item);
  }

  template <class T>
  void get(std::optional<T>& value) {
    if (next<bool>()) value = next<T>();
  }

  void get(Reply& reply) { reply = next<bool>() ? Reply{next<Module>()} : Reply{next<Failure>()}; }

  std::string_view rest_;
};

template <class T>
std::string encode_as(std::string_view kind, const T& value) {
  Writer writer{std::string{kind}};
  writer.put(codec_version);
  writer.put(value);
  return std::move(writer.bytes);
}

template <class T>
T decode_as(std::string_view kind, std::string_view bytes) {
  if (!bytes.starts_with(kind)) throw Malformed{formatted("this is no {}", kind)};
  Reader reader{bytes.substr(kind.size())};
  if (const auto version = reader.next<std::uint32_t>(); version != codec_version) {
    throw Malformed{formatted("this {} has version {}, not {}", kind, version, codec_version)};
  }
  T value = reader.next<T>();
  if (!reader.at_end()) throw Malformed{formatted("bytes follow the {}", kind)};
  return value;
}

}  // namespace

std::string encode(const Request& request) { return encode_as("Koine request", request); }
std::string encode(const Reply& reply) { return encode_as("Koine reply", reply); }
std::string encode(const Module& module) { return encode_as("Koine module", module); }

Request decode_request(std::string_view bytes) {
  return decode_as<Request>("Koine request", bytes);
}
Reply decode_reply(std::string_view bytes) { return decode_as<Reply>("Koine reply", bytes); }
Module decode_module(std::string_view bytes) { return decode_as<Module>("Koine module", bytes); }

}  // namespace koine::module
