#pragma once

// What a source may ask of the compiler. docs/dialect.md states the same figures.

#include <cstdint>

#include "compiler/refusal.hpp"
#include "support/os/confinement.hpp"

namespace koine::compiler::limits {

inline constexpr std::uint64_t source_bytes = 16U << 20;  ///< With everything included.
inline constexpr std::uint64_t includes = 50'000;         ///< `#include`s carried out.
inline constexpr std::uint64_t tokens = 3'000'000;        ///< After macros are expanded.
inline constexpr std::uint64_t macro_tokens = 8'000'000;  ///< Produced while expanding them.
inline constexpr unsigned brackets = 256;                 ///< Of one kind, within each other.
inline constexpr unsigned block_depth = 200;
inline constexpr unsigned chain_depth = 10'000;  ///< Of operators, `else if`s and calls.
inline constexpr std::uint64_t initializer_elements = 3'000'000;
inline constexpr unsigned errors = 20;  ///< Parsing stops after so many.

// For whatever the counts above do not foresee.
inline constexpr std::size_t stack_bytes = std::size_t{256} << 20;
inline constexpr os::Confinement::Budget translation{std::chrono::seconds{20}, 900ULL << 20};
inline constexpr os::Confinement::Budget vendor_compilation{std::chrono::seconds{600},
                                                            8192ULL << 20};
/// Without a request for so long, the helper ends. The next build starts another.
inline constexpr std::chrono::seconds idle_time{10};

/// Ends the process with this refusal as its answer. For limits that are met deep inside Clang,
/// which no exception may cross. Each program that links the compiler defines it.
[[noreturn]] void abandon(const Refusal& refusal);

}  // namespace koine::compiler::limits
