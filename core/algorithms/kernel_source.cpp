#include "algorithms/kernel_source.hpp"

#include <algorithm>
#include <array>
#include <koine/error.hpp>

#include "algorithms/embedded.hpp"
#include "algorithms/identifiers.hpp"
#include "support/formatted.hpp"

namespace koine::detail {
namespace {

struct ScalarWords {
  std::string_view name;
  std::string_view lowest;
  std::string_view highest;
};

const ScalarWords& words_for(Scalar scalar) {
  static constexpr std::array<ScalarWords, 12> table{{
      {"uchar", "0", "1"},  // No buffer of a kernel's may hold `bool`.
      {"char", "CHAR_MIN", "CHAR_MAX"},
      {"uchar", "0", "UCHAR_MAX"},
      {"short", "SHRT_MIN", "SHRT_MAX"},
      {"ushort", "0", "USHRT_MAX"},
      {"int", "INT_MIN", "INT_MAX"},
      {"uint", "0", "UINT_MAX"},
      {"long", "LONG_MIN", "LONG_MAX"},
      {"ulong", "0", "ULONG_MAX"},
      {"half", "-INFINITY", "INFINITY"},
      {"float", "-INFINITY", "INFINITY"},
      {"double", "-INFINITY", "INFINITY"},
  }};
  return table.at(static_cast<std::size_t>(scalar));
}

/// `push_macro` or `pop_macro` for every name in Koine's own text.
std::string for_each_macro(std::string_view pragma, const Identifiers& own) {
  std::string text;
  for (const auto* names : {&own.in_code, &own.in_directives}) {
    for (const std::string_view name : *names) {
      if (!name.starts_with('_')) text += formatted("#pragma {}(\"{}\")\n", pragma, name);
    }
  }
  return text;
}

}  // namespace

void AlgorithmSource::add_type(std::string_view alias, HostType type, const std::string& given_name,
                               std::string_view option) {
  short_names_[std::string{alias}] = formatted("typedef koine_{0} {0};", alias);
  if (type.kind == Type::Kind::number) {
    types_ += formatted("typedef {}{} koine_{};\n", words_for(type.scalar).name,
                        type.lanes == 1 ? "" : std::to_string(type.lanes), alias);
    return;
  }
  if (given_name.empty()) {
    throw Error{Error::Code::invalid_argument,
                formatted("the kernel needs the name of this {}-byte type: set {}, and define the "
                          "type in the declarations",
                          type.size, option)};
  }
  types_ += formatted(
      "#line 1 \"{0}\"\ntypedef {1} koine_{2};\n_Static_assert(sizeof(koine_{2}) == {3}, \"on the "
      "host this type has {3} bytes\");\n",
      option, given_name, alias, type.size);
}

void AlgorithmSource::add_extremes(HostType value) {
  if (value.kind != Type::Kind::number) return;
  const ScalarWords& words = words_for(value.scalar);
  for (const auto& [name, number] :
       {std::pair{"LOWEST", words.lowest}, std::pair{"HIGHEST", words.highest}}) {
    types_ += formatted("#define KOINE_{} ((koine_Value)({})({}))\n", name, words.name, number);
    short_names_[name] = formatted("#define {0} KOINE_{0}", name);
  }
}

void AlgorithmSource::add_function(std::string_view head, HostType result,
                                   const std::string& expression, std::string_view option) {
  // It is stored as a byte, which must be 0 or 1.
  const bool is_boolean = result.kind == Type::Kind::number && result.scalar == Scalar::boolean;
  functions_ += formatted("{} {{ return {}\n#line 1 \"{}\"\n{}\n{}; }}\n", head,
                          is_boolean ? "(bool)(" : "", option, expression, is_boolean ? ")" : "");
}

std::string AlgorithmSource::short_names() const {
  const Identifiers declared{declarations_};
  const Identifiers used{functions_};
  std::string text;
  for (const auto& [name, definition] : short_names_) {
    if (declared.in_code.contains(name) || !(used.contains(name) || declared.contains(name)))
      continue;
    text += formatted("#ifndef {}\n{}\n#endif\n", name, definition);
  }
  return text;
}

Program AlgorithmSource::build(const Device& device, const std::string& settings,
                               const std::string& file) const {
  const std::string preface = std::string{algorithm_sources().at("names.h")} + settings;
  const std::string kernels{algorithm_sources().at(file)};
  const std::string own_text = preface + kernels;
  const Identifiers own{own_text};
  const auto build_with = [&](const std::string& names) {
    // With bounds checks, their unrolled loops would take a minute to compile.
    return Program::from_sources(device,
                                 {{"<koine>", "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" +
                                                  for_each_macro("push_macro", own)},
                                  {"declarations", declarations_},
                                  {"<koine>", types_ + names + functions_},
                                  {"<koine>", for_each_macro("pop_macro", own) + preface},
                                  {file, kernels}},
                                 "-cl-std=CL3.0 -koine-check=none");
  };
  const std::string names = short_names();
  // Only the compiler can tell what a header declares.
  if (!names.empty() && Identifiers{declarations_}.in_directives.contains("include")) {
    try {
      return build_with("");
    } catch (const Error& error) {
      if (error.code() != Error::Code::invalid_source) throw;
    }
  }
  return build_with(names);
}

std::uint32_t warp_lanes(const Device& device) {
  return device.info().sub_group_size > 1 ? device.info().sub_group_size : 0;
}

std::uint64_t series_length(const Device& device, std::uint64_t count) {
  // A CPU's cores want a few long series each, for balance; a GPU's want thousands.
  const bool is_cpu = device.info().type == DeviceInfo::Type::cpu;
  const std::uint64_t series_count =
      std::uint64_t{device.info().compute_units} * (is_cpu ? 4 : 256);
  return std::max<std::uint64_t>(divide_up(count, series_count), is_cpu ? 4096 : 256);
}

Range series_range(const Device& device, std::uint64_t series_count) {
  const Range range{series_count};
  return device.info().type == DeviceInfo::Type::cpu ? range.local(1) : range;
}

bool overlap(const Buffer<std::byte>& a, const Buffer<std::byte>& b) {
  const Slice& first = slice_of(a);
  const Slice& second = slice_of(b);
  return first.allocation == second.allocation &&
         std::max(first.offset, second.offset) <
             std::min(first.offset + a.size(), second.offset + b.size());
}

}  // namespace koine::detail
