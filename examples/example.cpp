#include "example.hpp"

koine::Program build_example(const koine::Device& device, const std::string& file) {
  return koine::Program::from_file(device, std::filesystem::path{KOINE_EXAMPLES_FOLDER} / file);
}

int main(int argc, char** argv) {
  try {
    const auto device = koine::Device::from_args(argc, argv);
    std::cout << "On " << device.name() << ", through " << device.info().backend << '\n';
    run_example(device, {argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
