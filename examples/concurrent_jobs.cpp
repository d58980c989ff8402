// Many small jobs on several queues, so that their copies and kernels overlap.

#include "example.hpp"

void run_example(const koine::Device& device, const std::vector<std::string>&) {
  constexpr std::size_t jobs = 64, job_size = 1024;
  const koine::Kernel square = build_example(device, "square.cl").kernel("square");
  const std::array queues{koine::Queue{device}, koine::Queue{device}, koine::Queue{device}};
  const koine::PinnedBuffer<float> data{device, jobs * job_size};

  for (std::size_t job = 0; job < jobs; ++job) {
    const std::span part = std::span{data}.subspan(job * job_size, job_size);
    std::ranges::fill(part, static_cast<float>(job));
    const koine::Queue& queue = queues[job % queues.size()];
    // The queue keeps the buffer's memory for as long as it needs it.
    const koine::Buffer<float> buffer{queue, job_size};
    queue.write_async(buffer, part);
    queue.launch(square, {job_size}, buffer);
    queue.read_async(buffer, part);
  }
  for (const koine::Queue& queue : queues) queue.wait();

  std::cout << jobs << " jobs ran on " << queues.size() << " queues\n";
  for (std::size_t job = 0; job < jobs; ++job) {
    expect(data[job * job_size] == static_cast<float>(job * job));
  }
}
