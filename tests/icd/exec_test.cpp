// `koine exec`, the ways in which a loader may be shown Koine, and traces.

#include <doctest/doctest.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "support/checks.hpp"
#include "support/os/files.hpp"
#include "support/os/process.hpp"

namespace koine::testing {
namespace {

using Words = std::vector<std::string>;

const std::string build_folder = KOINE_BUILD_FOLDER;
const std::string command = build_folder + "/bin/koine";
const std::string driver = build_folder + "/lib/libkoine-icd.so";
const std::string careless = build_folder + "/bin/koine-careless-client";

os::ProcessResult with_env(Words words) {
  words.insert(words.begin(), "/usr/bin/env");
  return os::run_process(words, "", std::chrono::minutes{5});
}

bool has(const std::string& text, std::string_view part) {
  return text.find(part) != std::string::npos;
}

std::string output_of(const Words& words) {
  const auto result = with_env(words);
  CHECK_MESSAGE(result.exit_status + result.signal == 0, result.errors);
  return result.output;
}

void check_koine_alone(const std::string& listing) {
  CHECK_MESSAGE(listing.starts_with("Platform #0: Koine\n"), listing);
  CHECK(has(listing, "Device #0"));
  CHECK(!has(listing, "Platform #1"));
}

TEST_CASE("clinfo finds Koine alone, and none of its queries fails") {
  check_koine_alone(output_of({command, "exec", "--", "clinfo", "-l"}));
  check_koine_alone(output_of({command, "exec", "--", command, "exec", "clinfo", "-l"}));
  const std::string all = output_of({command, "exec", "--backend", "opencl", "--", "clinfo"});
  CHECK(has(all, "__opencl_c_device_enqueue"));
  CHECK_MESSAGE(!has(all, ": error "), all);
  CHECK(!has(all, "size mismatch"));
}

TEST_CASE("clpeak runs") {
  const std::string output =
      output_of({command, "exec", "--backend", "opencl", "--", "clpeak", "--kernel-latency"});
  CHECK(has(output, "Platform: Koine"));
  CHECK_MESSAGE(has(output, "Kernel launch latency : "), output);
  CHECK(!has(output, "skipped"));
}

TEST_CASE("--explain says why a call has failed") {
  CHECK(with_env({command, "exec", "--backend", "opencl", "--", careless}).errors.empty());
  CHECK(with_env({command, "exec", "--backend", "opencl", "--explain", "--", careless}).errors ==
        "koine: a call gives CL_INVALID_ARG_SIZE (-51): argument 1 of 'spill', 'int n': int has 4 "
        "bytes, not 8\n");
}

TEST_CASE("a moved copy finds its own driver") {
  const TemporaryFolder folder;
  const std::filesystem::path root = folder.path() + "/a place";
  for (const char* file : {"bin/koine", "lib/libkoine-icd.so", "lib/libkoine.so.0"}) {
    create_directories((root / file).parent_path());
    copy_file(std::filesystem::path{build_folder} / file, root / file);
  }
  check_koine_alone(output_of({root / "bin/koine", "exec", "clinfo", "-l"}));
  CHECK(output_of({root / "bin/koine", "exec", "printenv", "OCL_ICD_FILENAMES"})
            .starts_with(root.string()));
}

TEST_CASE("registered beside other drivers, Koine reaches those and never itself") {
  const TemporaryFolder folder;
  const std::string vendors = "OCL_ICD_VENDORS=" + folder.path();
  const std::string plain = output_of({command, "devices", "--backend", "opencl"});
  folder.write("koine.icd", driver + "\n");
  check_koine_alone(output_of({vendors, "clinfo", "-l"}));
  std::filesystem::copy(
      "/etc/OpenCL/vendors", folder.path(),
      std::filesystem::copy_options::skip_existing | std::filesystem::copy_options::recursive);
  const auto from_devices = [](const std::string& text) {
    return text.substr(text.find("opencl 0"));
  };
  CHECK(from_devices(output_of({vendors, command, "devices", "--backend", "opencl"})) ==
        from_devices(plain));
  CHECK(has(output_of({vendors, "clinfo", "-l"}), "Platform #1"));
  check_koine_alone(output_of({vendors, command, "exec", "clinfo", "-l"}));
}

TEST_CASE("exec passes on the exit status, and explains its own failures") {
  CHECK(with_env({command, "exec", "--", "sh", "-c", "exit 7"}).exit_status == 7);
  for (const auto& [words, complaint] : std::vector<std::pair<Words, std::string>>{
           {{command, "exec", "--", "no-such-program"}, "no-such-program"},
           {{command, "exec", "--device", "no such device", "--", "true"}, "no such device"}}) {
    const auto result = with_env(words);
    CHECK(result.exit_status == 1);
    CHECK(has(result.errors, complaint));
  }
}

TEST_CASE(
    "where a GPU's driver runs, only the program starts it, and is told if it has no device") {
  const TemporaryFolder root;
  const auto run = [&](const Words& program) {
    Words words{"KOINE_SYSTEM_ROOT=" + root.path(), "KOINE_CUDA_LIBRARY=missing.so"};
    words.insert(words.end(), {command, "exec", "--backend", "cuda", "--"});
    words.insert(words.end(), program.begin(), program.end());
    return with_env(words);
  };
  CHECK(run({"true"}).exit_status != 0);
  if (!has(run({"true"}).errors, "missing.so")) return;  // It was built without CUDA.

  root.write("dev/nvidiactl", "");
  CHECK(run({"true"}).exit_status == 0);
  CHECK(run({"true"}).errors.empty());
  const os::ProcessResult listing = run({"clinfo", "-l"});
  CHECK(!has(listing.output, "Device #0"));
  CHECK_MESSAGE(has(listing.errors, "missing.so"), listing.errors);
}

TEST_CASE("a bounds check fails a program that looks at no status") {
  CHECK(output_of({command, "exec", careless}) == "writing element 4\n");
  const auto result = with_env({command, "exec", "--check", "bounds", "--", careless});
  CHECK(result.exit_status == 1);
  for (const char* part : {"spill", "program.cl:3", "data"})
    CHECK_MESSAGE(has(result.errors, part), result.errors);
}

TEST_CASE("a failed check that nothing waits for is still reported") {
  const auto result = with_env({command, "exec", "--check", "bounds", "--", careless, "leave"});
  CHECK_MESSAGE(has(result.errors, "program.cl:3: error: out-of-bounds write"), result.errors);
}

TEST_CASE("races fail a program that looks at no status, and each is reported once") {
  const auto result = with_env({command, "exec", "--check", "races", "--", careless, "race"});
  INFO(result.errors);
  CHECK(result.exit_status == 1);
  CHECK(result.errors.starts_with("program.cl:3: error: data race in kernel 'spill'"));
  CHECK(result.errors.find("error:") == result.errors.rfind("error:"));
  CHECK(std::ranges::count(result.output, '\n') == 6);

  // Its overrun stays within the driver's buffer, and one work-item cannot race.
  CHECK(output_of({"KOINE_CHECK=races", command, "exec", careless}) == "writing element 4\n");
  const auto without = with_env(
      {"KOINE_OCLGRIND_LIBRARY=/nonexistent", command, "exec", "--check", "races", careless});
  CHECK(without.exit_status == 1);
  CHECK_MESSAGE(has(without.errors, "install the package oclgrind"), without.errors);
}

TEST_CASE("a trace has builds, cache hits, copies and kernels, and a profile has kernels") {
  const TemporaryFolder folder;
  const std::string file = folder.path() + "/a \"trace\".json";
  for (const char* build_category : {"build", "cache hit"}) {
    const auto result = with_env({"KOINE_CACHE_DIR=" + folder.path() + "/cache", "KOINE_PROFILE=1",
                                  command, "exec", "--trace", file, careless});
    CHECK_MESSAGE(has(result.errors, "kernel     spill\n"), result.errors);
    const auto trace = nlohmann::json::parse(os::read_file(file));
    std::map<int, std::string> tracks;
    Words on_queue;
    bool has_build = false;
    double time = 0;
    for (const auto& event : trace.at("traceEvents")) {
      if (event["name"] == "thread_name") tracks[event["tid"]] = event["args"]["name"];
      if (event["ph"] != "X") continue;
      has_build |= event["cat"] == build_category;
      if (!tracks.at(event["tid"]).starts_with("queue")) continue;
      on_queue.push_back(event["name"]);
      CHECK(event["ts"].get<double>() >= time - 0.01);
      time = event["ts"].get<double>() + event["dur"].get<double>();
    }
    CHECK(has_build);
    CHECK(on_queue == Words{"write", "spill", "read"});
  }
  const auto lost =
      with_env({"KOINE_TRACE=" + folder.path() + "/missing/t.json", command, "exec", careless});
  CHECK(has(lost.errors, "missing/t.json"));
  CHECK(with_env({command, "exec", careless}).errors.empty());
}

}  // namespace
}  // namespace koine::testing
