// A program that ends with work in flight and with handles in static objects, in the way that its
// word names.

#include <windows.h>

#include <koine/koine.hpp>
#include <optional>
#include <string_view>
#include <thread>

namespace {

std::optional<koine::Queue> queue;
std::optional<koine::Buffer<unsigned>> value;

}  // namespace

int main(int argc, char** argv) {
  const std::string_view way = argc > 1 ? argv[1] : "";
  const koine::Device device = koine::Device::select("opencl", "");
  const koine::Program program = koine::Program::from_source(device, R"(
    kernel void slow(global uint* value) {
      for (int i = 0; i < 50000000; ++i) *value = *value * 1664525u + 1013904223u;
      printf("the kernel has finished\n");
    })");
  value.emplace(queue.emplace(device), std::vector{1U});
  queue->launch(program.kernel("slow"), {1}, *value);
  if (way == "exit on a thread") std::thread{[] { std::exit(4); }}.join();
  if (way == "ExitProcess") ::ExitProcess(4);
  return 4;
}
