#include "runtime/command/print_format.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdio>
#include <numeric>
#include <string>
#include <utility>

#include "support/os/plain_numbers.hpp"

namespace koine::detail {
namespace {

template <class Value>
void append_printed(std::string& text, const std::string& pattern, Value value) {
  const int length = std::snprintf(nullptr, 0, pattern.c_str(), value);
  if (length <= 0) return;
  const std::size_t start = text.size();
  text.resize(start + static_cast<std::size_t>(length));
  std::snprintf(text.data() + start, static_cast<std::size_t>(length) + 1, pattern.c_str(), value);
}

/// `%[flags][width][.precision][vN][length]letter`, taken apart.
struct Conversion {
  std::string layout = "%";  ///< With the flags, width and precision.
  int bits = 32;
  char letter = '%';
};

/// Formats one call.
class PrintCall {
 public:
  PrintCall(const module::Module& module, const module::PrintFormat& format,
            std::span<const std::uint64_t> words)
      : module_{module}, rest_{format.text}, lanes_{format.lanes}, words_{words} {}

  void append_to(std::string& text) {
    while (!rest_.empty()) {
      text += take(rest_.find('%'));
      if (take(1).empty()) break;
      const Conversion conversion = take_conversion();
      if (conversion.letter == '%') {
        text += '%';
        continue;
      }
      const char* separator = "";
      for (const std::uint64_t lane : take_argument()) {
        text += std::exchange(separator, ",");
        append_lane(text, conversion, lane);
      }
    }
  }

 private:
  std::string_view take(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view take_any_of(std::string_view characters) {
    return take(rest_.find_first_not_of(characters));
  }

  std::span<const std::uint64_t> take_argument() {
    if (lanes_.empty()) return {};
    const auto argument = words_.first(lanes_.front());
    lanes_ = lanes_.subspan(1);
    words_ = words_.subspan(argument.size());
    return argument;
  }

  /// Digits, or `*` for the next argument.
  std::string take_count() {
    if (!rest_.starts_with('*')) return std::string{take_any_of("0123456789")};
    take(1);
    const auto argument = take_argument();
    return argument.empty() ? "" : std::to_string(static_cast<std::int32_t>(argument.front()));
  }

  Conversion take_conversion() {
    Conversion conversion;
    conversion.layout += take_any_of("-+ #0");
    conversion.layout += take_count();
    if (!take_any_of(".").empty()) {
      const std::string precision = take_count();
      if (!precision.starts_with('-')) conversion.layout += '.' + precision;
    }
    take_any_of("v0123456789");
    const std::string_view length = take_any_of("hljztL");
    if (!length.empty() && length != "hl") conversion.bits = 64;
    if (length == "h") conversion.bits = 16;
    if (length == "hh") conversion.bits = 8;
    if (!rest_.empty()) conversion.letter = take(1).front();
    return conversion;
  }

  void append_lane(std::string& text, const Conversion& conversion, std::uint64_t word) const {
    const auto& [layout, bits, letter] = conversion;
    const auto is_one_of = [letter = letter](std::string_view letters) {
      return letters.find(letter) != std::string_view::npos;
    };
    const int unused = 64 - bits;
    if (is_one_of("di")) {
      append_printed(text, layout + "lld", static_cast<long long>(word << unused) >> unused);
    } else if (is_one_of("ouxX")) {
      append_printed(text, layout + "ll" + letter,
                     static_cast<unsigned long long>(word << unused >> unused));
    } else if (is_one_of("aAeEfFgG")) {
      // Devices disagree about the sign of a NaN that they have made.
      const auto value = std::bit_cast<double>(word);
      append_printed(text, layout + letter, std::isnan(value) ? std::fabs(value) : value);
    } else if (letter == 'c') {
      append_printed(text, layout + 'c', static_cast<int>(word & 0xFF));
    } else if (letter == 's') {
      const bool is_known = word < module_.strings.size();
      append_printed(text, layout + 's', is_known ? module_.strings[word].c_str() : "(null)");
    } else if (letter == 'p') {
      append_printed(text, "%#" + layout.substr(1) + "llx", static_cast<unsigned long long>(word));
    }
  }

  const module::Module& module_;
  std::string_view rest_;
  std::span<const std::uint32_t> lanes_;
  std::span<const std::uint64_t> words_;
};

}  // namespace

void format_print_calls(const module::Module& module, std::span<const std::uint64_t> words,
                        const std::function<void(std::string_view)>& deliver) {
  constexpr std::size_t piece_size = 64 << 10;
  std::string text;
  while (!words.empty() && words[0] - 1 < module.print_formats.size()) {
    const module::PrintFormat& format = module.print_formats[words[0] - 1];
    const auto length = std::reduce(format.lanes.begin(), format.lanes.end(), std::size_t{1});
    if (length > words.size()) break;
    PrintCall call{module, format, words.subspan(1, length - 1)};
    os::with_plain_numbers([&] { call.append_to(text); });
    words = words.subspan(length);
    if (text.size() >= piece_size) deliver(std::exchange(text, {}));
  }
  if (!text.empty()) deliver(text);
}

}  // namespace koine::detail
