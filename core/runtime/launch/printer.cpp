#include "runtime/launch/printer.hpp"

#include <cstdio>

#include "runtime/launch/print_format.hpp"
#include "runtime/program/program_state.hpp"
#include "support/formatted.hpp"

namespace koine::detail {

void Printer::run(backend::Stream& stream, const StoredLaunch& launch) {
  constexpr std::uint64_t capacity = 1 << 21;
  std::array<std::uint64_t, 2> header{0, capacity};
  const ProgramState& program = launch.kernel->program();
  if (!buffer_) {
    buffer_ = std::make_unique<Allocation>(
        program.device(), sizeof header + capacity * sizeof(std::uint64_t), nullptr);
  }
  const backend::Memory* memory = buffer_->memory();
  const auto read = [&](std::uint64_t offset, std::span<std::uint64_t> words) {
    const auto bytes = std::as_writable_bytes(words);
    stream.copy({{.memory = memory, .offset = offset}, {.host = bytes.data()}, bytes.size()});
    stream.wait();
  };

  static constexpr std::array<std::uint64_t, 2> empty_header{0, capacity};
  const auto empty_bytes = std::as_bytes(std::span{empty_header});
  stream.copy({{.host = const_cast<std::byte*>(empty_bytes.data())},
               {.memory = memory},
               empty_bytes.size()});
  std::vector<backend::Operand> operands;
  launch.checked().run(stream, operands, memory);
  read(0, header);
  if (header[0] == 0) return;

  std::vector<std::uint64_t> words(std::min(header[0], capacity));
  read(sizeof header, words);
  format_print_calls(program.module(), words, [this](std::string_view text) { deliver(text); });
  if (header[0] > capacity) {
    deliver(formatted("\n[koine: '{}' printed more than the {} values that one launch can; the rest "
                      "is lost]\n",
                      launch.kernel->signature().name, capacity));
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
