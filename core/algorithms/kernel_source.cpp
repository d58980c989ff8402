#include "algorithms/kernel_source.hpp"

#include <algorithm>
#include <array>
#include <koine/error.hpp>

#include "algorithms/embedded.hpp"
#include "algorithms/identifiers.hpp"
#include "support/formatted.hpp"
#include "support/text.hpp"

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

/// With bounds checks, their unrolled loops would take a minute to compile.
constexpr const char* algorithm_options = "-cl-std=CL3.0 -koine-check=none";

bool is_boolean(const NamedType& type) {
  return type.is_number() && type.scalar == Scalar::boolean;
}

std::string_view unsigned_of_size(std::uint32_t size) {
  return size == 1 ? "uchar" : size == 2 ? "ushort" : size == 4 ? "uint" : "ulong";
}

}  // namespace

std::uint32_t carried_word_size(std::uint32_t size) {
  return size % 8 == 0 ? 8 : size % 4 == 0 ? 4 : 1;
}

AlgorithmSource::AlgorithmSource(const Formula& formula, const Tiling& tiling)
    : formula_{formula}, tiling_{tiling} {
  if (!tiling.is_serial()) {
    settings_ = formatted(
        "#define THREADS {}\n#define LANES {}\n#define RUN {}\n#define ROWS {}\n"
        "#define LOOKS_BACK {:d}\n",
        tiling.threads, tiling.lanes, tiling.run, tiling.rows, tiling.looks_back);
  }
  add_files({"inputs.cl"});
  if (formula.kind == Formula::Kind::sort) {
    add_order();
  } else if (formula.kind == Formula::Kind::copy_if) {
    add_filter();
  } else {
    add_operator();
  }
}

void AlgorithmSource::add_inputs() {
  const char* options = formula_.kind == Formula::Kind::sort      ? "Order"
                        : formula_.kind == Formula::Kind::copy_if ? "Filter"
                                                                  : "Operator";
  std::array<std::string, 3> lists;
  for (std::size_t n = 0; n < formula_.inputs.size(); ++n) {
    const auto& [role, name, type] = formula_.inputs[n];
    add_type(
        formatted("Input{}", n), type,
        n == 0 ? formatted("{}::element_type", options) : formatted("Input::type of {}", name));
    lists.at(static_cast<std::size_t>(role)) += formatted(" DO({})", n);
    const bool is_array = role == InputSlot::Role::array;
    (role == InputSlot::Role::element ? element_parameters_ : uniform_parameters_) += formatted(
        ", {}koine_Input{}{} {}", is_array ? "global const " : "", n, is_array ? "*" : "", name);
  }
  types_ += "typedef koine_Input0 koine_Element;\n";
  offer_type("Element");
  settings_ +=
      formatted("#define EACH_ELEMENT(DO){}\n#define EACH_ARRAY(DO){}\n#define EACH_VALUE(DO){}\n",
                lists[0], lists[1], lists[2]);
}

void AlgorithmSource::add_operator() {
  const NamedType& type = formula_.result;
  add_type("Value", type, "Operator::type");
  offer_type("Value");
  add_inputs();
  add_extremes();
  const std::string identity_head =
      "koine_Value koine_identity(int koine_unused" + uniform_parameters_ + ')';
  const bool is_given = !trimmed(formula_.identity).empty();
  // A scan's kernel is a little leaner with an identity, and that of a plain sum is known.
  const bool has_identity =
      is_given || (type.is_number() && formula_.combine == Operator{}.combine);
  if (has_identity || type.is_number()) {
    add_function(identity_head, is_boolean(type), is_given ? formula_.identity : "0",
                 "Operator::identity");
  } else {
    functions_ +=
        identity_head +
        " { const union { uchar koine_bytes[sizeof(koine_Value)]; koine_Value koine_value; } "
        "koine_zero = {{0}}; return koine_zero.koine_value; }\n";
  }
  add_function("koine_Value koine_combine(koine_Value a, koine_Value b" + uniform_parameters_ + ')',
               is_boolean(type), formula_.combine, "Operator::combine");
  add_function(
      "koine_Value koine_value_of(ulong i" + element_parameters_ + uniform_parameters_ + ')',
      is_boolean(type), formula_.value, "Operator::input");
  settings_ += formatted("#define HAS_IDENTITY {:d}\n#define EXCLUSIVE {:d}\n", has_identity,
                         formula_.kind == Formula::Kind::exclusive_scan);

  add_files({"values.cl"});
  const bool is_serial = tiling_.is_serial();
  is_serial ? add_files({"combine_in_series.cl"})
            : add_files({"rows.cl", "lanes.cl", "reduce_in_groups.cl"});
  if (formula_.kind == Formula::Kind::reduce_segments) {
    add_files({"segments.cl", is_serial ? "segments_in_series.cl" : "segments_in_groups.cl"});
  } else if (formula_.kind != Formula::Kind::reduce && !is_serial) {
    add_files({"look_back.cl", "scan_in_groups.cl"});
  }
}

void AlgorithmSource::add_filter() {
  add_type("Value", formula_.result, "Filter::type");
  offer_type("Value");
  add_inputs();
  add_extremes();
  const std::string parameters = "(ulong i" + element_parameters_ + uniform_parameters_ + ')';
  add_function("bool koine_passes" + parameters, true, formula_.keep, "Filter::keep");
  add_function("koine_Value koine_value_of" + parameters, is_boolean(formula_.result),
               formula_.value, "Filter::output");
  add_files({"values.cl"});
  tiling_.is_serial() ? add_files({"copy_in_series.cl"})
                      : add_files({"rows.cl", "look_back.cl", "copy_in_groups.cl"});
}

void AlgorithmSource::add_order() {
  const NamedType& key = formula_.result;
  add_inputs();
  add_type("Key", key, "");
  offer_type("Key");
  add_function("koine_Key koine_key_of(koine_Element x" + uniform_parameters_ + ')',
               is_boolean(key), formula_.value, "Order::key");

  const bool is_floating = key.scalar >= Scalar::f16;
  const bool is_signed = key.scalar == Scalar::i8 || key.scalar == Scalar::i16 ||
                         key.scalar == Scalar::i32 || key.scalar == Scalar::i64;
  const char* flip = is_floating ? "AS_BITS(key) & TOP ? (Bits)-1 : TOP" : is_signed ? "TOP" : "0";
  settings_ += formatted(
      "typedef {0} Bits;\n#define AS_BITS as_{0}\n#define TOP ((Bits)1 << {1})\n"
      "#define SORTING_BITS(key) {2}(AS_BITS(key) ^ ({3}))\n",
      unsigned_of_size(key.size), 8 * key.size - 1, formula_.is_descending ? "~" : "", flip);
  // Values are only moved, so any type of their size will do.
  const std::uint32_t carried = std::max(formula_.carried_size, 1U);
  const std::uint32_t word = carried_word_size(carried);
  settings_ += formatted(
      "#define DIGITS {}\n#define HAS_VALUES {:d}\ntypedef struct {{ {} words[{}]; }} Carried;\n",
      digits, formula_.carried_size != 0, unsigned_of_size(word), carried / word);

  add_files({"digits.cl"});
  if (tiling_.is_serial()) return add_files({"sort_in_series.cl"});
  settings_ += "#define ITEMS ROWS\n";
  add_files({"look_back.cl", "sort_tile.cl",
             tiling_.looks_back ? "sort_looking_back.cl" : "sort_in_groups.cl"});
}

void AlgorithmSource::add_files(std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    files_.push_back({std::string{name}, std::string{algorithm_sources().at(std::string{name})}});
  }
}

void AlgorithmSource::add_type(const std::string& alias, const NamedType& type,
                               std::string_view option) {
  if (type.is_number()) {
    types_ += formatted("typedef {}{} koine_{};\n", words_for(type.scalar).name,
                        type.lanes == 1 ? "" : std::to_string(type.lanes), alias);
    return;
  }
  if (type.name.empty()) {
    throw Error{Error::Code::invalid_argument,
                formatted("the kernel needs the name of this {}-byte type: set {}, and define the "
                          "type in the declarations",
                          type.size, option)};
  }
  types_ += formatted(
      "#line 1 \"{0}\"\ntypedef {1} koine_{2};\n_Static_assert(sizeof(koine_{2}) == {3}, \"on the "
      "host this type has {3} bytes\");\n",
      option, type.name, alias, type.size);
}

void AlgorithmSource::offer_type(const std::string& alias) {
  short_names_[alias] = formatted("typedef koine_{0} {0};", alias);
}

void AlgorithmSource::add_extremes() {
  if (!formula_.result.is_number()) return;
  const ScalarWords& words = words_for(formula_.result.scalar);
  for (const auto& [name, number] :
       {std::pair{"LOWEST", words.lowest}, std::pair{"HIGHEST", words.highest}}) {
    types_ += formatted("#define KOINE_{} ((koine_Value)({})({}))\n", name, words.name, number);
    const bool is_input = std::ranges::count(formula_.inputs, name, &InputSlot::name) != 0;
    if (!is_input) short_names_[name] = formatted("#define {0} KOINE_{0}", name);
  }
}

void AlgorithmSource::add_function(const std::string& head, bool is_boolean,
                                   const std::string& expression, std::string_view option) {
  // A `bool` is stored as a byte, which must be 0 or 1.
  functions_ += formatted("{} {{ return {}\n#line 1 \"{}\"\n{}\n{}; }}\n", head,
                          is_boolean ? "(bool)(" : "", option, expression, is_boolean ? ")" : "");
}

std::string AlgorithmSource::short_names() const {
  const Identifiers declared{formula_.declarations};
  const Identifiers used{functions_};
  std::string text;
  for (const auto& [name, definition] : short_names_) {
    if (declared.in_code.contains(name) || !(used.contains(name) || declared.contains(name)))
      continue;
    text += formatted("#ifndef {}\n{}\n#endif\n", name, definition);
  }
  return text;
}

std::vector<Source> AlgorithmSource::sources(const std::string& short_names) const {
  const std::string preface = std::string{algorithm_sources().at("names.h")} + settings_;
  const std::string own_text = preface + joined(files_, "\n", [](auto& file) { return file.text; });
  const Identifiers own{own_text};
  std::vector<Source> all{{"<koine>", "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" +
                                          for_each_macro("push_macro", own)},
                          {"declarations", formula_.declarations},
                          {"<koine>", types_ + short_names + functions_},
                          {"<koine>", for_each_macro("pop_macro", own) + preface}};
  all.insert(all.end(), files_.begin(), files_.end());
  return all;
}

template <class Build>
auto AlgorithmSource::with_sources(const Build& build) const {
  const std::string names = short_names();
  // Only the compiler can tell what a header declares.
  if (!names.empty() && Identifiers{formula_.declarations}.in_directives.contains("include")) {
    try {
      return build(sources(""));
    } catch (const Error& error) {
      if (error.code() != Error::Code::invalid_source) throw;
    }
  }
  return build(sources(names));
}

Program AlgorithmSource::build(const Device& device) const {
  return with_sources([&](const std::vector<Source>& all) {
    return Program::from_sources(device, all, algorithm_options);
  });
}

Binary AlgorithmSource::compile(const std::vector<std::string>& targets) const {
  return with_sources([&](const std::vector<Source>& all) {
    return Binary::compile(all, targets, algorithm_options);
  });
}

}  // namespace koine::detail
