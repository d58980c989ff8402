#include <cstdlib>
#include <sstream>

#include "cli/command.hpp"
#include "harness/conformance.hpp"
#include "support/formatted.hpp"
#include "support/hash.hpp"
#include "support/os/exec.hpp"
#include "support/os/files.hpp"

namespace koine::conformance {
namespace {

// STEP 3 does not build, and STEP 4 gives other results.
constexpr const char* tunable_source = R"(
#if STEP == 3
#error three is no good
#endif
kernel void grow(global float *x, global int *launches) {
  for (int i = 0; i < STEP; ++i) x[get_global_id(0) * STEP + i] += STEP == 4 ? 2 : 1 + STEP * 1e-6f;
  if (get_global_id(0) == 0) ++*launches;
})";

/// Keeps the results of one test apart from the user's.
struct TuningFixture {
  TuningFixture() { os::set_environment("KOINE_TUNING_DIR", folder.path()); }
  TuningFixture(const TuningFixture&) = delete;
  ~TuningFixture() { os::set_environment("KOINE_TUNING_DIR", ""); }

  std::string only_result() const { return os::files_in(folder.path()).at(0); }

  testing::TemporaryFolder folder;
  Tunable tunable{{{"grow.cl", tunable_source}}, "grow"};
  Buffer<float> x{queue(), 64, 5.0F};
  Search search{.macros = {{"STEP", {3, 1, 2, 4}}},
                .local_sizes = {{8}, {1 << 20}},
                .range = [](const Macros& macros) { return Range{64 / macros.at("STEP")}; },
                .arguments = {x, Buffer<int>{queue(), 1, 0}}};
};

}  // namespace

TEST_SUITE("tuning") {
  TEST_CASE_FIXTURE(TuningFixture, "the best variant is right, and is remembered") {
    using enum Trial::Outcome;
    CHECK(!remembered_variant(device(), tunable));
    std::vector<Trial> trials;
    search.progress = [&](const Trial& trial) { trials.push_back(trial); };
    const Variant best = tune(queue(), tunable, search);

    const std::vector expected{unusable, timed, unusable, timed, unusable, wrong, unusable};
    REQUIRE(std::ranges::equal(trials, expected, {}, &Trial::outcome));
    CHECK(trials[0].problem.find("three is no good") != std::string::npos);
    CHECK(trials[5].problem.starts_with("x[0] has 7 where"));
    CHECK(best.time == std::min(trials[1].variant.time, trials[3].variant.time));
    CHECK(queue().read(x) == std::vector(64, 5.0F));

    CHECK(remembered_variant(device(), tunable).value().flags() == best.flags());
    tunable.label = "large";
    CHECK(!remembered_variant(device(), tunable));
  }

  TEST_CASE_FIXTURE(TuningFixture,
                    "a variant is wrong beside a huge value, in an image or in shared memory") {
    const Tunable spoiler{{{"spoil.cl", R"(
      kernel void spoil(global float* x, write_only image1d_t image, global int* shared, global const int* where) {
        const int wrong = WRONG * *where;
        x[0] = FLT_MAX;
        x[1] += wrong == 1 ? 1 : 2;
        if (wrong != 2) write_imagei(image, 0, (int4)7);
        if (shared) *shared += wrong == 3 ? 1 : 2;
      })"}},
                          "spoil"};
    const bool can_share = device().info().sharing != Sharing::none;
    const Image image{
        queue(),
        {.kind = ImageKind::image_1d, .format = ImageFormat::named("r_int32"), .width = 1},
        std::array{0}};
    const Argument shared = can_share ? Argument{SharedBuffer<int>{device(), 1}} : Argument{};
    std::vector<std::string> problems;
    for (int where = 0; where < (can_share ? 4 : 3); ++where) {
      tune(queue(), spoiler,
           {.macros = {{"WRONG", {0, 1}}},
            .local_sizes = {{1}},
            .range = [](const Macros&) { return Range{1}; },
            .arguments = {x, image, shared, Buffer<int>{queue(), {where}}},
            .progress =
                [&](const Trial& trial) {
                  if (trial.number == 2)
                    problems.push_back(trial.problem.substr(0, trial.problem.find(" where")));
                }});
    }
    std::vector<std::string> expected{"", "x[1] has 6", "image[0] has 0", "shared[0] has 1"};
    expected.resize(problems.size());
    CHECK(problems == expected);
  }

  TEST_CASE_FIXTURE(TuningFixture, "a check of one's own replaces the comparison") {
    search.is_right = [&] { return queue().read(x)[0] == 7; };
    CHECK(tune(queue(), tunable, search).flags() == "-DSTEP=4 --local 8");
    search.is_right = [] { return false; };
    testing::check_error(Error::Code::invalid_argument, {"no variant", "three is no good"},
                         [&] { tune(queue(), tunable, search); });
  }

  TEST_CASE_FIXTURE(TuningFixture, "a result's file has the documented name") {
    const std::string& backend = device().info().backend;
    const std::string key = formatted("b{}:{}d{}:{}k1:kl0:o4:-DA1s3:...", backend.size(), backend,
                                      device().name().size(), device().name());
    folder.write(content_hash(key) + ".txt", "koine-tuning 1\nlocal 7\nend\n");
    CHECK(remembered_variant(device(), {{{"any.cl", "..."}}, "k", "-DA1"}).value().flags() ==
          "--local 7");
  }

  TEST_CASE_FIXTURE(TuningFixture,
                    "results of format 1 open, and damaged or newer ones are refused") {
    search.macros = {{"STEP", {1}}};
    tune(queue(), tunable, search);
    const auto stored_as = [&](std::string_view text) {
      os::replace_file(only_result(), {text});
      return remembered_variant(device(), tunable).value();
    };
    const Variant old = stored_as(
        "\xef\xbb\xbfkoine-tuning 1\r\n# k on a GPU\r\nmacro A -2\r\nmacro B 3\r\n\r\nlocal "
        "16\r\nlocal 4\r\nseconds 2.5e-05\r\nend");
    CHECK(old.flags() == "-DA=-2 -DB=3 --local 16,4");
    CHECK(old.time.count() == 2.5e-05);
    testing::check_error(Error::Code::file, {"cut short"},
                         [&] { stored_as("koine-tuning 1\nmacro A 1"); });
    testing::check_error(Error::Code::file, {"newer"}, [&] { stored_as("koine-tuning 2\nend"); });
  }

  TEST_CASE_FIXTURE(TuningFixture, "the command tunes, and a program finds its result") {
    const testing::TemporaryFolder sources;
    std::ostringstream out;
    std::ostringstream err;
    const int status = cli::run_command(
        {"tune", sources.write("grow.cl", tunable_source), "--backend", device().info().backend,
         "--device", std::to_string(device().info().index), "--try", "STEP=3,2,4", "--global",
         "32*2/STEP", "--local", "16/STEP", "--arg", "x=zeros:64", "--arg", "launches=0"},
        out, err);
    INFO(err.str());
    CHECK(status == 0);
    CHECK(out.str() == "-DSTEP=2 --local 8\n");
    CHECK(err.str().find("[3/3] -DSTEP=4 --local 4: WRONG") != std::string::npos);
    CHECK(remembered_variant(device(), tunable).value().macros == Macros{{"STEP", 2}});
  }
}

}  // namespace koine::conformance
