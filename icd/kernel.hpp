#pragma once

#include "memory.hpp"
#include "program.hpp"

namespace koine::icd {

class Kernel : public Counted<Kernel, _cl_kernel> {
 public:
  /// What has been set for one parameter, besides its `Argument`.
  struct Setting {
    bool is_set = false;
    /// A kernel may not keep a memory object alive, and its memory depends on the queue.
    std::optional<std::weak_ptr<Memory>> memory;
    std::size_t local_size = 0;
  };

  struct SharedPointer {
    const std::byte* address = nullptr;
    std::span<const std::byte> allocation;
  };

  /// The arguments for a launch. Memory objects are in them only while one is being enqueued.
  struct Arguments {
    std::vector<Argument> values;
    std::vector<std::pair<std::size_t, std::shared_ptr<Memory>>> memories;
    std::map<std::size_t, SharedPointer> shared;  ///< Those of `values` that are SVM, by index.
    bool follows_pointers = false;  ///< The program has listed other SVM that the kernel uses.
  };

  /// `built` has an entry for each device of the context, and not all are empty.
  Kernel(Program& owner, std::vector<std::optional<koine::Kernel>> built);
  ~Kernel() { --program->kernel_count; }

  const std::shared_ptr<Program> program;
  const std::vector<std::optional<koine::Kernel>> kernels;
  const Signature& signature;

  /// Threads may enqueue one kernel at once, though not while one sets its arguments.
  std::mutex mutex;
  std::vector<Setting> settings;
  Arguments arguments;
};

}  // namespace koine::icd
