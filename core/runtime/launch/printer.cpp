#include "runtime/launch/printer.hpp"

#include <cstdio>

#include "runtime/launch/print_format.hpp"
#include "runtime/program/program_state.hpp"
#include "support/formatted.hpp"

namespace koine::detail {
namespace {

constexpr std::uint64_t print_capacity = 1 << 21;
constexpr std::array<std::uint64_t, 2> empty_print_header{0, print_capacity};

}  // namespace

const backend::Memory* Printer::begin(backend::Stream& stream, DeviceState& device) {
  const auto header = std::as_bytes(std::span{empty_print_header});
  if (!buffer_) {
    buffer_ = std::make_unique<Allocation>(
        device, header.size() + print_capacity * sizeof(std::uint64_t), nullptr);
  }
  stream.copy({{.host = const_cast<std::byte*>(header.data())},
               {.memory = buffer_->memory()},
               header.size()});
  return buffer_->memory();
}

void Printer::finish(backend::Stream& stream, const KernelState& kernel) {
  const auto read = [&](std::uint64_t offset, std::span<std::uint64_t> words) {
    const auto bytes = std::as_writable_bytes(words);
    stream.copy(
        {{.memory = buffer_->memory(), .offset = offset}, {.host = bytes.data()}, bytes.size()});
    stream.wait();
  };
  std::uint64_t asked = 0;
  read(0, {&asked, 1});
  if (asked == 0) return;

  std::vector<std::uint64_t> words(std::min(asked, print_capacity));
  read(sizeof empty_print_header, words);
  format_print_calls(kernel.program().module(), words,
                     [this](std::string_view text) { deliver(text); });
  if (asked > print_capacity) {
    deliver(formatted(
        "\n[koine: '{}' printed more than the {} values that one launch can; the rest is lost]\n",
        kernel.signature().name, print_capacity));
  }
}

void Printer::deliver(std::string_view text) const {
  if (receiver_) {
    receiver_(text);
    return;
  }
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

}  // namespace koine::detail
