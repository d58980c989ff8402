#include "cli/typed_header.hpp"

#include <filesystem>
#include <map>
#include <set>

#include "cli/npy.hpp"
#include "support/arithmetic.hpp"
#include "support/formatted.hpp"
#include "support/header_types.hpp"
#include "support/instance_names.hpp"
#include "support/numbers.hpp"
#include "support/os/paths.hpp"
#include "support/text.hpp"

namespace koine::cli {
namespace {

constexpr std::string_view generated_notice = "// Written by `koine compile`. Do not edit.\n";

/// C++'s keywords that C lacks or that a file's name may be, and macros that programs tend to have.
bool is_reserved_in_cpp(std::string_view name) {
  constexpr std::string_view words =
      " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t "
      "char16_t char32_t class co_await co_return co_yield compl concept const const_cast "
      "consteval constexpr constinit continue decltype default delete do double dynamic_cast else "
      "enum explicit export extern false float for friend goto if inline int long mutable "
      "namespace new noexcept not not_eq nullptr operator or or_eq private protected public "
      "register reinterpret_cast requires return short signed sizeof static static_assert "
      "static_cast struct switch template this thread_local throw true try typedef typeid "
      "typename typeof union unsigned using virtual void volatile wchar_t while xor xor_eq "
      "alloca assert errno linux offsetof stderr stdin stdout unix BUFSIZ EOF NULL ";
  return words.find(formatted(" {} ", name)) != std::string_view::npos;
}

bool is_identifier_byte(char c) {
  return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/// The names of one C++ scope.
class CppScope {
 public:
  explicit CppScope(std::set<std::string> taken = {}) : taken_{std::move(taken)} {}

  /// The name itself if it is free; else with as many `_` as make it so.
  std::string declare(std::string name) {
    while (is_reserved_in_cpp(name) || !taken_.insert(name).second) name += '_';
    return name;
  }

 private:
  std::set<std::string> taken_;
};

std::string string_literal(std::string_view bytes) {
  std::string text = "\"";
  for (const char c : bytes) {
    const bool is_plain = c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '?';
    if (is_plain) {
      text += c;
    } else {
      text += {'\\', static_cast<char>('0' + (c >> 6 & 3)), static_cast<char>('0' + (c >> 3 & 7)),
               static_cast<char>('0' + (c & 7))};
    }
  }
  return text + '"';
}

std::string cpp_number(const Type& type) {
  if (type.lanes > 1) return formatted("::koine::{}{}", koine::name_of(type.scalar), type.lanes);
  if (type.scalar == Scalar::f16) return "::koine::half";
  if (type.scalar == Scalar::boolean || is_floating(type.scalar))
    return koine::name_of(type.scalar);
  const bool is_unsigned = std::string_view{koine::name_of(type.scalar)}.starts_with('u');
  return formatted("::std::{}int{}_t", is_unsigned ? "u" : "", 8 * type.size);
}

/// Whether C++ would lay the members out so by itself.
bool has_natural_layout(const Record& record) {
  std::uint64_t end = 0;
  for (const Field& field : record.fields) {
    if (field.type.alignment > record.type.alignment ||
        field.offset != round_up(end, field.type.alignment)) {
      return false;
    }
    if (!record.is_union) end = field.offset + count_of(field.extents) * field.type.size;
  }
  return true;
}

class HeaderWriter {
 public:
  explicit HeaderWriter(const std::string& name_space) : name_space_{name_space} {}

  std::string write(const std::vector<Signature>& signatures) {
    CppScope members{{"Kernels", "program"}};
    std::string kernels;
    for (const Signature& signature : signatures) {
      for (const Record& record : signature.records) declare(record);
      kernels += formatted(
          "  /// ({})\n  ::koine::TypedKernel<{}> {}{{program, {}}};\n",
          joined(signature.parameters, ", ", [](const Parameter& p) { return p.name; }),
          joined(signature.parameters, ", ", [this](const Parameter& p) { return spelling(p); }),
          members.declare(as_identifier(signature.name)), string_literal(signature.name));
    }
    return formatted(R"({0}#pragma once

{5}#include <cstddef>
#include <cstdint>
#include <koine/bfloat16.hpp>
#include <koine/binary.hpp>
#include <koine/typed_kernel.hpp>

namespace {1} {{

{2}/// The compiled kernels.
::koine::Binary binary();

}}  // namespace {1}
{3}
namespace {1} {{

/// The kernels, loaded for one device.
struct Kernels {{
  explicit Kernels(const ::koine::Device& device)
      : program{{::koine::Program::from_binary(device, ::{1}::binary())}} {{}}

  ::koine::Program program;
{4}}};

}}  // namespace {1}
)",
                     generated_notice, name_space_, structs_, layouts_, kernels, complex_header_);
  }

 private:
  std::string spelling(const Type& type) const {
    if (is_bfloat16(type)) return "::koine::bfloat16";
    if (const auto part = complex_part(type))
      return formatted("::std::complex<{}>", koine::name_of(*part));
    switch (type.kind) {
      case Type::Kind::number: return cpp_number(type);
      case Type::Kind::record: return formatted("::{}::{}", name_space_, records_.at(type.name));
      case Type::Kind::pointer: return "::koine::StoredPointer";
      case Type::Kind::opaque: break;
    }
    return "void";
  }

  std::string spelling(const Parameter& parameter) const {
    using enum Parameter::Kind;
    const bool is_const = parameter.is_const || parameter.kind == constant_pointer;
    switch (parameter.kind) {
      case global_pointer:
      case constant_pointer:
        return formatted("::koine::Global<{}{}>", is_const ? "const " : "",
                         spelling(parameter.type));
      case local_pointer: return formatted("::koine::Local<{}>", spelling(parameter.type));
      case pipe: return formatted("::koine::Pipe<{}>", spelling(parameter.type));
      case image: return "::koine::Image";
      case sampler: return "::koine::Sampler";
      case queue: return "::koine::DeviceQueue";
      case value: break;
    }
    return spelling(parameter.type);
  }

  void declare(const Record& record) {
    if (complex_part(record.type)) complex_header_ = "#include <complex>\n";
    if (is_bfloat16(record.type) || complex_part(record.type) ||
        records_.contains(record.type.name))
      return;
    const std::string& name = records_[record.type.name] = names_.declare(record.type.name);
    const std::string full_name = spelling(record.type);
    const bool is_packed = !has_natural_layout(record);
    CppScope members;
    std::string body;
    std::string conditions;
    std::uint64_t end = 0;
    for (const Field& field : record.fields) {
      if (is_packed && field.offset > end) {
        body +=
            formatted("  ::std::byte {}[{}];\n", members.declare("padding"), field.offset - end);
      }
      const std::string member = members.declare(field.name);
      const std::string extents =
          joined(field.extents, "", [](std::uint64_t n) { return formatted("[{}]", n); });
      body += formatted("  {} {}{};\n", spelling(field.type), member, extents);
      conditions += formatted(
          "    requires offsetof(Koine_T, {0}) == {1};\n"
          "    requires ::koine::detail::has_layout<decltype(Koine_T::{0}), {2}{3}>();\n",
          member, field.offset, spelling(field.type), extents);
      if (!record.is_union) end = field.offset + count_of(field.extents) * field.type.size;
    }
    structs_ +=
        formatted("{}{} alignas({}) {} {{\n{}}};\n{}\n", is_packed ? "#pragma pack(push, 1)\n" : "",
                  record.is_union ? "union" : "struct", record.type.alignment, name, body,
                  is_packed ? "#pragma pack(pop)\n" : "");
    // C++ gives an empty struct a byte and C does not, so there is nothing to compare.
    if (record.fields.empty()) return;
    layouts_ += formatted(R"(
template <>
struct koine::detail::Layout<{0}> {{
  template <class Koine_T>
  static constexpr bool is_of = requires {{
    requires sizeof(Koine_T) == {1};
{2}  }};
}};
static_assert(::koine::detail::Layout<{0}>::is_of<{0}>);
)",
                          full_name, record.type.size, conditions);
  }

  const std::string& name_space_;
  CppScope names_{{"Kernels", "binary"}};
  std::map<std::string, std::string> records_;  ///< Their names in C++.
  std::string_view complex_header_;  ///< It is slow to compile, so it is there only if used.
  std::string structs_;
  std::string layouts_;
};

/// As GCC writes a path in a Makefile.
std::string make_word(std::string_view path) {
  std::string word;
  for (const char c : path) {
    if (c == ' ' || c == '\t' || c == '#') word += '\\';
    if (c == '$') word += '$';
    word += c;
  }
  return word;
}

}  // namespace

std::string namespace_for(const std::string& path) {
  std::string name = os::text_of(os::path_of(path).stem()) + "_cl";
  std::ranges::replace_if(name, [](char c) { return !is_identifier_byte(c); }, '_');
  return name.front() >= '0' && name.front() <= '9' ? "kernels_" + name : name;
}

bool is_namespace_name(std::string_view name) {
  const std::string_view first = name.substr(0, name.find("::"));
  return !first.empty() && (first[0] < '0' || first[0] > '9') && !is_reserved_in_cpp(first) &&
         std::ranges::all_of(first, is_identifier_byte) &&
         (first == name || is_namespace_name(name.substr(first.size() + 2)));
}

std::string typed_header(const std::vector<Signature>& signatures, const std::string& name_space) {
  return HeaderWriter{name_space}.write(signatures);
}

std::string embedding_source(const Binary& binary, const std::string& name_space) {
  constexpr std::size_t bytes_a_line = 64;
  const std::string_view bytes = as_text(binary.bytes());
  std::string lines;
  for (std::size_t at = 0; at < bytes.size(); at += bytes_a_line) {
    lines += "\n      " + string_literal(bytes.substr(at, bytes_a_line));
  }
  return formatted(R"({0}
#include <koine/binary.hpp>

#ifdef __GNUC__
#pragma GCC diagnostic ignored "-Woverlength-strings"
#endif

namespace {1} {{

::koine::Binary binary();

::koine::Binary binary() {{
  static const char bytes[] ={2};
  return ::koine::Binary::from_bytes(::std::as_bytes(::std::span{{bytes, sizeof bytes - 1}}));
}}

}}  // namespace {1}
)",
                   generated_notice, name_space, lines);
}

std::string dependency_rule(const std::string& output, const std::vector<std::string>& inputs) {
  const auto absolute_word = [](const std::string& path) {
    return make_word(os::text_of(std::filesystem::absolute(os::path_of(path))));
  };
  return formatted("{}: {}\n", absolute_word(output), joined(inputs, " \\\n  ", absolute_word));
}

}  // namespace koine::cli
