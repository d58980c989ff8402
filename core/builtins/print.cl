// The device's half of `printf`; `module::PrintFormat` describes the buffer.
#include "types.h"

SUPPLIED int koine_print(const ulong* words, uint count) {
  global ulong* buffer = koine_print_buffer();
  global ulong* records = buffer + 2;
  const ulong capacity = buffer[1];
  const ulong start = atom_add(buffer, (ulong)count);
  if (start + count > capacity) {
    if (start < capacity) records[start] = 0;
    return -1;
  }
  for (uint i = 0; i < count; ++i) records[start + i] = words[i];
  return 0;
}
