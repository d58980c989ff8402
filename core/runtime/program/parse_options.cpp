#include "runtime/program/parse_options.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <string_view>
#include <utility>

#include "runtime/base/internals.hpp"
#include "support/formatted.hpp"
#include "support/instance_names.hpp"

namespace koine::detail {
namespace {

using module::Options;
using module::Standard;

[[noreturn]] void refuse_option(const std::string& message) {
  throw Error{Code::invalid_options, message};
}

Standard parse_standard(std::string name) {
  constexpr std::array<std::string_view, 6> names{"CL1.0", "CL1.1", "CL1.2",
                                                  "CL2.0", "CL3.0", "CLC++2021"};
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::toupper(c); });
  // With every feature, version 2021 includes the one that these name.
  if (name == "CLC++" || name == "CLC++1.0") return Standard::cpp2021;
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    refuse_option(formatted(
        "'{}' is no version of OpenCL C: choose CL1.0, CL1.1, CL1.2, CL2.0, CL3.0 or CLC++2021",
        name));
  }
  return static_cast<Standard>(found - names.begin());
}

/// The name becomes part of a source, so it must be able to say nothing else.
std::string parse_instance(std::string_view given) {
  std::string name = tidy_instance_name(given);
  const auto is_plain = [](char c) {
    return is_word_byte(c) || std::string_view{" <>,:*&()[]+-"}.find(c) != std::string_view::npos;
  };
  const auto is_of_name = [](char c) { return is_word_byte(c) || c == ':'; };
  const std::string_view stem = template_of(name);
  if (stem.empty() || stem == name || !name.ends_with('>') ||
      !std::ranges::all_of(stem, is_of_name) || !std::ranges::all_of(name, is_plain)) {
    refuse_option(
        formatted("'{}' is no template's name with its arguments, such as axpy<double>", given));
  }
  return name;
}

std::uint32_t parse_items_per_thread(const std::string& digits) {
  constexpr std::uint32_t most = 16;
  for (std::uint32_t count = 1; count <= most; ++count) {
    if (digits == std::to_string(count)) return count;
  }
  refuse_option(formatted("a thread can run from 1 to {} work-items, not '{}'", most, digits));
}

std::uint32_t parse_count(std::string_view option, const std::string& digits,
                          std::string_view wanted) {
  std::uint32_t number = 0;
  const char* end = digits.data() + digits.size();
  if (const auto [stop, error] = std::from_chars(digits.data(), end, number);
      error != std::errc{} || stop != end) {
    refuse_option(formatted("{} takes {}, not '{}'", option, wanted, digits));
  }
  return number;
}

/// NVIDIA's driver takes their values after `=` or as the next word.
bool takes_next_word(std::string_view word) {
  return word == "-cl-nv-maxrregcount" || word == "-cl-nv-opt-level" || word == "-cl-nv-arch";
}

/// False if `word` is not one of the options that only set a flag.
bool set_flag(std::string_view word, Options& options) {
  struct Flag {
    std::string_view word;
    bool Options::* member;
    bool value;
  };
  static constexpr auto flags = std::to_array<Flag>({
      {"-cl-opt-disable", &Options::optimize, false},
      {"-g", &Options::debug_info, true},
      {"-lineinfo", &Options::line_info, true},
      {"-nv-line-info", &Options::line_info, true},
      {"-cl-denorms-are-zero", &Options::flush_denormals, true},
      {"-cl-fp32-correctly-rounded-divide-sqrt", &Options::exact_divide_and_sqrt, true},
      {"-cl-mad-enable", &Options::vendor_may_fuse, true},
      {"-cl-unsafe-math-optimizations", &Options::unsafe_math, true},
      {"-cl-finite-math-only", &Options::finite_math, true},
      {"-cl-fast-relaxed-math", &Options::fast_math, true},

      {"-koine-check=bounds", &Options::checks_bounds, true},
      {"-koine-check=none", &Options::checks_bounds, false},
      {"-koine-check=races", &Options::checks_races, true},
      {"-Wportability", &Options::warns_of_portability, true},
      {"-Wno-portability", &Options::warns_of_portability, false},
      {"-koine-rewrite=none", &Options::allows_rewrites, false},
      {"-koine-dump-passes", &Options::dump_passes, true},
  });
  const auto flag = std::ranges::find(flags, word, &Flag::word);
  if (flag == flags.end()) return false;
  options.*flag->member = flag->value;
  return true;
}

/// Options that grant a freedom or tune a vendor's compiler, so that ignoring them is correct.
bool is_hint(std::string_view word) {
  static constexpr std::array<std::string_view, 9> hints{"-cl-no-signed-zeros",
                                                         "-cl-strict-aliasing",
                                                         "-cl-kernel-arg-info",
                                                         "-cl-no-subgroup-ifp",

                                                         "-O0",
                                                         "-O1",
                                                         "-O2",
                                                         "-O3",
                                                         "-Os"};
  return std::ranges::count(hints, word) != 0 || word.starts_with("-cl-nv-") ||
         word.starts_with("-fno-bin-");
}

}  // namespace

Options parse_options(std::span<const std::string> words) {
  constexpr std::string_view standard_flag = "-cl-std=";
  constexpr std::string_view items_flag = "-koine-items-per-thread=";
  constexpr std::string_view rewrite_flag = "-koine-rewrite=";
  constexpr std::string_view registers_flag = "-cl-nv-maxrregcount=";
  constexpr std::string_view instance_flag = "-koine-instance=";
  Options options;
  for (auto next = words.begin(); next != words.end(); ++next) {
    std::string word = *next;
    if (takes_next_word(word) && next + 1 != words.end()) word += '=' + *++next;
    if (word.starts_with("-D") || word.starts_with("-U") || word.starts_with("-I")) {
      if (word.size() == 2 && ++next == words.end()) {
        refuse_option(formatted("the build option {} needs a value after it", word));
      }
      options.front_end.push_back(word.substr(0, 2));
      options.front_end.push_back(word.size() == 2 ? *next : word.substr(2));
    } else if (word.starts_with(standard_flag)) {
      options.standard = parse_standard(word.substr(standard_flag.size()));
    } else if (word.starts_with(instance_flag)) {
      options.instances.push_back(parse_instance(word.substr(instance_flag.size())));
    } else if (word.starts_with(late_instance_flag)) {
      options.late_instance = parse_instance(word.substr(late_instance_flag.size()));
    } else if (word.starts_with(items_flag)) {
      options.items_per_thread = parse_items_per_thread(word.substr(items_flag.size()));
    } else if (set_flag(word, options)) {
      continue;
    } else if (word.starts_with(rewrite_flag)) {
      options.forced_rewrite = parse_count("-koine-rewrite", word.substr(rewrite_flag.size()),
                                           "'none' or a number from 0");
    } else if (word.starts_with(registers_flag)) {
      const std::uint32_t most = parse_count(
          "-cl-nv-maxrregcount", word.substr(registers_flag.size()), "a number of registers");
      options.most_registers = most != 0 ? std::optional{most} : std::nullopt;
    } else if (word == "-w" || word == "-cl-single-precision-constant" ||
               word == "-cl-uniform-work-group-size" ||
               (word.starts_with("-W") && word.find(',') == std::string::npos)) {
      options.front_end.push_back(word);
    } else if (!is_hint(word)) {
      refuse_option(formatted("'{}' is not a build option; docs/dialect.md lists them", word));
    }
  }
  options.unsafe_math |= options.fast_math;
  options.finite_math |= options.fast_math;
  options.vendor_may_fuse |= options.unsafe_math;
  return options;
}

Options linked_options(std::span<const module::Unit> units) {
  Options all = units.front().options;
  for (const module::Unit& other : units.subspan(1)) {
    const Options& unit = other.options;
    for (const auto freedom : {&Options::optimize, &Options::allows_rewrites,
                               &Options::flush_denormals, &Options::vendor_may_fuse,
                               &Options::unsafe_math, &Options::finite_math, &Options::fast_math}) {
      all.*freedom &= unit.*freedom;
    }
    for (const auto demand :
         {&Options::debug_info, &Options::line_info, &Options::exact_divide_and_sqrt,
          &Options::checks_bounds, &Options::checks_races, &Options::warns_of_portability,
          &Options::dump_passes}) {
      all.*demand |= unit.*demand;
    }
    if (!all.items_per_thread) all.items_per_thread = unit.items_per_thread;
    if (!all.most_registers) all.most_registers = unit.most_registers;
  }
  return all;
}

}  // namespace koine::detail
