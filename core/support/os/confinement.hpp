#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace koine::os {

/// Makes this whole process a worker that answers one request within limits. Past a limit it gives
/// an answer prepared for that, and ends.
class Confinement {
 public:
  struct Budget {
    std::chrono::seconds processor_time;
    std::uint64_t memory_bytes;
  };
  struct Answers {
    std::string out_of_time;
    std::string out_of_memory;
    std::string out_of_stack;
  };

  /// All of the standard input.
  static std::string read_request();

  /// Runs `work` on a stack of that size and answers with what it returns. Whatever else is written
  /// to the standard output meanwhile goes to the standard error.
  [[noreturn]] static void run(std::size_t stack_bytes,
                               const std::function<std::string(Confinement&)>& work);

  /// Ends the process at once, without running destructors.
  [[noreturn]] static void answer_and_exit(std::string_view answer);

  /// Takes the place of the limits in force; the time counts from the start of the process.
  void limit(Budget budget, Answers answers);

 private:
  Confinement() = default;
};

}  // namespace koine::os
