#include "runtime/command/reporter.hpp"

#include <cstdio>

#include "runtime/base/internals.hpp"
#include "runtime/command/failure_text.hpp"
#include "runtime/command/print_format.hpp"
#include "runtime/program/program_state.hpp"

namespace koine::detail {
namespace {

constexpr std::uint64_t print_capacity = 1 << 21;

}  // namespace

const backend::Memory* Reporter::begin(backend::Stream& stream, DeviceState& device) {
  // It outlives any copy of it that is under way.
  static constinit module::ReportHeader empty{.capacity = print_capacity};
  if (!buffer_) {
    buffer_ = std::make_unique<Allocation>(
        device, sizeof empty + print_capacity * sizeof(std::uint64_t), nullptr);
  }
  if (!std::exchange(is_empty_, false)) {
    stream.copy({{.host = reinterpret_cast<std::byte*>(&empty)},
                 {.memory = buffer_->memory()},
                 sizeof empty});
  }
  return buffer_->memory();
}

void Reporter::finish(backend::Stream& stream, const KernelState& kernel) {
  const auto header = std::make_unique<module::ReportHeader>();
  const auto bytes = std::as_writable_bytes(std::span{header.get(), 1});
  read(stream, 0, bytes.first(offsetof(module::ReportHeader, failures) + sizeof(std::uint64_t)));
  const bool has_failed = header->failures[0].site != 0;
  is_empty_ = header->words_asked == 0 && !has_failed;
  if (header->words_asked != 0) print(stream, kernel, header->words_asked);
  if (!has_failed) return;
  read(stream, 0, bytes);
  throw Error{Code::failed_check, describe_failures(kernel.program().module(),
                                                    kernel.signature().name, header->failures)};
}

void Reporter::read(backend::Stream& stream, std::uint64_t offset,
                    std::span<std::byte> bytes) const {
  stream.copy(
      {{.memory = buffer_->memory(), .offset = offset}, {.host = bytes.data()}, bytes.size()});
  stream.wait();
}

void Reporter::print(backend::Stream& stream, const KernelState& kernel,
                     std::uint64_t words_asked) const {
  std::vector<std::uint64_t> words(std::min(words_asked, print_capacity));
  read(stream, sizeof(module::ReportHeader), std::as_writable_bytes(std::span{words}));
  format_print_calls(kernel.program().module(), words,
                     [this](std::string_view text) { deliver(text); });
  if (words_asked > print_capacity) {
    deliver(formatted(
        "\n[koine: '{}' printed more than the {} values that one launch can; the rest is lost]\n",
        kernel.signature().name, print_capacity));
  }
}

void Reporter::deliver(std::string_view text) const {
  if (receiver_) {
    receiver_(text);
    return;
  }
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

}  // namespace koine::detail
