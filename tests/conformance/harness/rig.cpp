#include "harness/rig.hpp"

#include <fstream>
#include <future>
#include <iomanip>
#include <sstream>

#include "harness/conformance.hpp"
#include "support/formatted.hpp"
#include "support/hash.hpp"

namespace koine::conformance {
namespace {

/// Enters each test's outcome in the current rig.
class Tallier : public doctest::IReporter {
 public:
  explicit Tallier(const doctest::ContextOptions&) {}

  void test_case_start(const doctest::TestCaseData& test) override { test_ = &test; }

  void test_case_end(const doctest::CurrentTestCaseStats& outcome) override {
    Rig& rig = *Rig::current;
    Rig::Tally& tally = rig.features[test_->m_test_suite];
    if (!outcome.testCaseSuccess) {
      ++tally.failed;
    } else if (rig.test_skip_reason) {
      ++tally.skipped;
      rig.skips.push_back(formatted("{}: {}", test_->m_name, *rig.test_skip_reason));
    } else {
      ++tally.passed;
    }
    rig.test_skip_reason.reset();
    rig.test_queue.reset();
  }

  void report_query(const doctest::QueryData&) override {}
  void test_run_start() override {}
  void test_run_end(const doctest::TestRunStats&) override {}
  void test_case_reenter(const doctest::TestCaseData&) override {}
  void test_case_exception(const doctest::TestCaseException&) override {}
  void subcase_start(const doctest::SubcaseSignature&) override {}
  void subcase_end() override {}
  void log_assert(const doctest::AssertData&) override {}
  void log_message(const doctest::MessageData&) override {}
  void test_case_skipped(const doctest::TestCaseData&) override {}

 private:
  const doctest::TestCaseData* test_ = nullptr;
};

DOCTEST_REGISTER_LISTENER("tallier", 1, Tallier);

void save(const std::filesystem::path& all, const std::string& source,
          const BuildOptions& options) {
  std::ostringstream words;
  for (const std::string& word : options.words()) words << std::quoted(word) << ' ';
  const std::filesystem::path folder = all / content_hash(source + words.str());
  const auto write = [&](const std::string& name, const std::string& text) {
    std::filesystem::create_directories((folder / name).parent_path());
    std::ofstream{folder / name} << text;
  };
  write("test.cl", source);
  write("test.options", words.str());
  for (const auto& [name, text] : options.headers()) write(name, text);
}

}  // namespace

const Device& device() { return Rig::current->device; }

const Queue& queue() {
  std::optional<Queue>& own = Rig::current->test_queue;
  return own ? *own : own.emplace(device());
}

bool is_emulated() { return device().name().find("emulated") != std::string::npos; }

void compile_elsewhere(const std::string& source, const BuildOptions& options,
                       const std::function<void()>& beside) {
  const Rig& rig = *Rig::current;
  std::vector<std::future<std::string>> compilations;
  compilations.reserve(rig.extra_targets.size());
  for (const std::string& target : rig.extra_targets) {
    compilations.push_back(std::async(
        std::launch::async, [&] { return check({{"test.cl", source}}, target, options); }));
  }
  beside();
  for (auto& compilation : compilations) CHECK_NOTHROW(compilation.get());
  if (!rig.source_folder.empty()) save(rig.source_folder, source, options);
}

Program build_fresh(const std::string& source, const BuildOptions& options) {
  std::optional<Program> program;
  compile_elsewhere(source, options, [&] {
    program = Program::from_sources(device(), {{"test.cl", source}}, options);
  });
  return *program;
}

Program build(const std::string& source, const BuildOptions& options) {
  std::string key = source;
  for (const std::string& word : options.words()) key += '\0' + word;
  for (const Source& header : options.headers()) key += '\0' + header.name + '\0' + header.text;
  auto& programs = Rig::current->programs;
  if (const auto found = programs.find(key); found != programs.end()) return found->second;
  return programs.emplace(key, build_fresh(source, options)).first->second;
}

void skip(const std::string& reason) { Rig::current->test_skip_reason = reason; }

}  // namespace koine::conformance
