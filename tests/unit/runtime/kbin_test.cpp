// The .kbin format: its damage, and which of its codes a device is given.

#include "module/kbin.hpp"

#include <koine/koine.hpp>

#include "cli/typed_header.hpp"
#include "idle_device.hpp"
#include "kbin_bytes.hpp"
#include "mutation.hpp"
#include "support/checks.hpp"
#include "support/os/files.hpp"

namespace koine::kbin {
namespace {

using Format = module::CodeUnit::Format;
using testing::IdleDevice;

Binary binary_of(const std::string& bytes) {
  return Binary::from_bytes(std::as_bytes(std::span{bytes}));
}

std::string kept_file(const std::string& name) {
  return os::read_file(KOINE_KEPT_FILES "/" + name);
}

Entry entry_for(const std::string& target, Format format, bool needs_fp64 = true) {
  return {{.target = target,
           .units = {{format, target + (needs_fp64 ? "" : " plain")}},
           .kernels = {{.variants = {{}}}}},
          needs_fp64};
}

/// The code that is loaded, or `none`.
std::string chosen_for(IdleDevice& device, const Contents& contents) {
  try {
    Program::from_binary(device.handle(), binary_of(encode(contents)));
    return device.loaded;
  } catch (const Error& error) {
    CHECK(error.code() == Error::Code::unsupported);
    return "none";
  }
}

Argument any_argument_for(const Queue& queue, const Parameter& parameter) {
  switch (parameter.kind) {
    case Parameter::Kind::value:
      return Argument::from_bytes(std::vector<std::byte>(parameter.type.size));
    case Parameter::Kind::local_pointer: return Local<std::byte>{16};
    case Parameter::Kind::image: return Image{queue, {.kind = parameter.image_kind, .width = 2}};
    case Parameter::Kind::sampler: return Sampler{};
    case Parameter::Kind::pipe: return Pipe<std::byte>{queue, 2, parameter.type.size};
    case Parameter::Kind::queue: return DeviceQueue{};
    default: return Buffer<std::byte>{queue, 64};
  }
}

void launch_every_kernel(const Queue& queue, const Binary& binary) {
  const Program program = Program::from_binary(queue.device(), binary);
  for (const Signature& signature : program.signatures()) {
    const Kernel kernel = program.kernel(signature.name);
    std::vector<Argument> arguments;
    for (const Parameter& parameter : kernel.signature().parameters) {
      arguments.push_back(any_argument_for(queue, parameter));
    }
    queue.launch(kernel, {1 << 23}, arguments);
    queue.launch(kernel, Range{7, 5}.local(4, 2).offset(1, 1), arguments);
    queue.wait();
  }
}

/// The body of a file of version 1 with one letter for each code, so that damage hits the rest.
std::string without_code(const std::string& file) {
  std::string body = file.substr(header_size);
  for (const Entry& entry : decode(file).entries) {
    const std::string& code = entry.module.units[0].code;
    const std::string stored = testing::varint(code.size()) + code;
    body.replace(body.find(stored), stored.size(), "\1x");
  }
  return body;
}

}  // namespace

TEST_CASE("each kind of damage to a .kbin is named") {
  const std::string good = encode({.entries = {entry_for("opencl", Format::opencl_c)}});
  const auto check = [](const std::string& bytes, std::initializer_list<std::string_view> words) {
    testing::check_error(Error::Code::invalid_binary, words, [&] { binary_of(bytes); });
  };
  check("", {"empty"});
  check("kernel void k() {}", {"no .kbin file"});
  check(good + '\n', {"too long"});
  check(std::string{good}.erase(5, 1), {"line ends"});
  check(std::string{good}.replace(8, 1, "\3"), {"version 3", "newer Koine"});
  for (std::size_t at = 1; at < good.size(); ++at) {
    check(good.substr(0, at), {"cut short"});
    std::string flipped = good;
    flipped[at] ^= 1;
    check(flipped, {at >= 20 ? "checksum" : "cannot load"});
  }
  Contents wrong = decode(good);
  wrong.entries[0].module.kernels[0].variants[0].slots = {{module::Slot::Source::argument, 0}};
  check(encode(wrong), {"written wrongly", "hidden parameter"});
  wrong = decode(good);
  wrong.entries[0].module.kernels[0].variants[0].unit = 1;
  check(encode(wrong), {"written wrongly", "a variant"});
  wrong = decode(good);
  wrong.entries[0].module.kernels[0].variants[0].conditions = {{}};
  check(encode(wrong), {"written wrongly", "list of variants"});
  wrong = decode(good);
  wrong.entries[0].driver = "with no binary";
  check(encode(wrong), {"written wrongly", "driver's binary"});
}

TEST_CASE("a damaged .kbin with a right checksum is refused, or else loads and launches safely") {
  IdleDevice* device = IdleDevice::make("opencl:cpu");
  if (device == nullptr) device = IdleDevice::make("cuda:sm_90");
  if (device == nullptr) device = IdleDevice::make("hip:gfx90a");
  const Queue queue{device->handle()};

  // Every target's descriptions, under this one's name and without their code.
  std::vector<std::string> bodies;
  for (const char* name : {"version1.kbin", "version1_checked.kbin"}) {
    const Contents kept = decode(kept_file(name));
    for (Entry entry : kept.entries) {
      entry.module.target = device->info.target;
      entry.module.units[0].format = device->info.backend == "opencl" ? Format::opencl_c
                                     : device->info.backend == "cuda" ? Format::cubin
                                                                      : Format::amd_code_object;
      entry.module.units[0].code = "x";
      const std::string file = encode({.signatures = {kept.signatures[2]}, .entries = {entry}});
      REQUIRE_NOTHROW(launch_every_kernel(queue, binary_of(file)));
      bodies.push_back(file.substr(header_size));
    }
  }

  std::uint32_t version = format_version;
  SUBCASE("version 2") {}
  SUBCASE("version 1") {
    if (device->info.target != "opencl:cpu") return;
    version = 1;
    bodies = {without_code(kept_file("version1_checked.kbin"))};
    REQUIRE_NOTHROW(launch_every_kernel(queue, binary_of(sealed(bodies[0], 1))));
  }

  std::mt19937 random{7};
  const int trials = testing::fuzz_trials(2500);
  int loaded = 0;
  for (int trial = 0; trial < trials; ++trial) {
    const std::string body = testing::mutated(bodies[trial % bodies.size()], random,
                                              {{"\0", 1},
                                               "\x7F",
                                               "\xFF\xFF\3",
                                               "\xFF\xFF\xFF\xFF\x0F",
                                               "\x80\x80\x80\x80\x80\x20",
                                               "\x80\x80\x80\x80\x80\x80\x80\x80\x80\1",
                                               "\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\1"});
    try {
      const Binary binary = binary_of(sealed(body, version));
      cli::typed_header(binary.info().signatures, "fuzzed");
      launch_every_kernel(queue, binary);
      ++loaded;
    } catch (const Error& error) {
      REQUIRE_MESSAGE(error.code() != Error::Code::internal, error.what());
    }
  }
  CHECK(loaded > trials / 10);
  CHECK(loaded < trials * 9 / 10);
  CHECK(device->launches > loaded);
}

TEST_CASE("each variant runs from its own unit, whose driver's binary is saved") {
  IdleDevice* device = IdleDevice::make("opencl");
  if (device == nullptr) return;
  using enum module::Condition::Kind;
  const Entry entry{{.target = "opencl",
                     .units = {{.code = "A"}, {.code = "B"}, {.code = "C"}},
                     .kernels = {{.signature = {.name = "k"},
                                  .variants = {{2, "large", {{least_items, 1000}}},
                                               {0, "whole", {{whole_range}}},
                                               {1, "any"}}}},
                     .variables_size = 4,
                     .initializer = "start",
                     .initializer_unit = 2}};
  using Names = std::vector<std::string>;
  Names launched;
  device->on_launch = [&](const std::string& name) { launched.push_back(name); };
  const Queue queue{device->handle()};
  const auto run = [&](const Binary& binary) {
    const Program program = Program::from_binary(queue.device(), binary);
    for (const Range& range : {Range{64}, Range{64}.offset(1), Range{1024}.offset(1)}) {
      queue.launch(program.kernel("k"), range);
    }
    queue.wait();
    return program.binary();
  };
  const Binary saved = run(binary_of(encode({.entries = {entry}})));
  CHECK(std::exchange(launched, {}) == Names{"start in C", "whole in A", "any in B", "large in C"});
  REQUIRE(saved.info().codes.size() == 2);
  CHECK(saved.info().codes[0].size == 3);
  run(saved);
  CHECK(launched ==
        Names{"start in built C", "whole in built A", "any in built B", "large in built C"});
  device->on_launch = nullptr;
}

TEST_CASE("a GPU gets the nearest cubin that it can run, or else PTX") {
  const Contents contents{.entries = {entry_for("cuda:compute_70", Format::ptx),
                                      entry_for("cuda:compute_80", Format::ptx),
                                      entry_for("cuda:sm_86", Format::cubin),
                                      entry_for("cuda:sm_80", Format::cubin),
                                      entry_for("hip:gfx90a", Format::amd_code_object)}};
  for (const auto& [target, expected] : {std::pair{"cuda:sm_61", "none"},
                                         {"cuda:sm_75", "cuda:compute_70"},
                                         {"cuda:sm_80", "cuda:sm_80"},
                                         {"cuda:sm_89", "cuda:sm_86"},
                                         {"cuda:sm_120", "cuda:compute_80"},
                                         {"hip:gfx90a", "hip:gfx90a"},
                                         {"hip:gfx942", "none"},
                                         {"opencl", "none"}}) {
    if (IdleDevice* device = IdleDevice::make(target))
      CHECK(chosen_for(*device, contents) == expected);
  }
  if (IdleDevice* device = IdleDevice::make("cuda:sm_80")) {
    device->refused = "cuda:sm_80";
    CHECK(chosen_for(*device, contents) == "cuda:compute_80");
  }
}

TEST_CASE("an OpenCL device gets its profile, its precision and its driver's binary") {
  if (IdleDevice::make("opencl") == nullptr) return;
  Contents contents{.entries = {entry_for("opencl", Format::opencl_c, false),
                                entry_for("opencl", Format::opencl_c),
                                entry_for("opencl:cpu", Format::opencl_c)}};
  CHECK(chosen_for(*IdleDevice::make("opencl:nvidia"), contents) == "opencl");
  CHECK(chosen_for(*IdleDevice::make("opencl:cpu", false), contents) == "opencl plain");
  IdleDevice& cpu = *IdleDevice::make("opencl:cpu");
  Entry& own = contents.entries.back();
  own.driver_codes = {"binary"};
  own.driver = "idle, 2";
  CHECK(chosen_for(cpu, contents) == "opencl:cpu");
  own.driver = "idle, 1";
  CHECK(chosen_for(cpu, contents) == "binary");
  cpu.refused = "binary";
  CHECK(chosen_for(cpu, contents) == "opencl:cpu");
  contents.entries.erase(contents.entries.begin());
  CHECK(chosen_for(*IdleDevice::make("opencl", false), contents) == "none");
}

}  // namespace koine::kbin
