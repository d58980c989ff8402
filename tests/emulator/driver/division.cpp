#include "driver/division.hpp"

#include <cstdint>

namespace koine::emulator {

// Only on x86 do `div` and `idiv` trap.
void skip_division([[maybe_unused]] ucontext_t& interrupted) {
#ifdef __x86_64__
  greg_t& position = interrupted.uc_mcontext.gregs[REG_RIP];
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it is the instruction pointer.
  const auto next_byte = [&] { return *reinterpret_cast<const std::uint8_t*>(position++); };
  // Prefixes come before the opcode, which is F6 or F7.
  while ((next_byte() & 0xFE) != 0xF6) {
  }
  const unsigned operand = next_byte();
  const unsigned mode = operand >> 6;
  if (mode == 3) return;
  const unsigned base = (operand & 7) == 4 ? next_byte() & 7 : operand & 7;
  if (mode == 1) position += 1;
  if (mode == 2 || (mode == 0 && base == 5)) position += 4;
#endif
}

}  // namespace koine::emulator
