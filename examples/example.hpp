#pragma once

// What the examples share. Each takes --backend and --device, and checks its own result.

#include <iostream>
#include <koine/koine.hpp>
#include <numeric>
#include <stdexcept>
#include <vector>

/// Each example defines this. `words` are the arguments that are left.
void run_example(const koine::Device& device, const std::vector<std::string>& words);

/// Builds the file of that name in the examples' folder.
koine::Program build_example(const koine::Device& device, const std::string& file);

inline void expect(bool is_right) {
  if (!is_right) throw std::runtime_error{"the result is wrong"};
}
