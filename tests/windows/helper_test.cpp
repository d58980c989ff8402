// Starting, limiting and losing processes, with stand_in.cpp.

#include "support/os/helper.hpp"

#include <future>

#include "set_up.hpp"

namespace koine::testing {
namespace {

Words stand_in(Words words) {
  words.insert(words.begin(), built("koine-stand-in.exe"));
  return words;
}

os::ProcessResult ask_once(std::string_view request, std::chrono::milliseconds limit = patience) {
  return os::Helper{stand_in({"helper", "usual"})}.ask(request, limit).value();
}

/// Whether the process of this number has ended, or does so soon.
bool ends(const std::string& number) {
  const os::Handle process{::OpenProcess(SYNCHRONIZE, FALSE, std::stoul(number))};
  return !process.is_open() || ::WaitForSingleObject(process.get(), 30'000) == WAIT_OBJECT_0;
}

std::string await_contents(const std::string& file) {
  for (int i = 0; i < 6000 && os::file_identity(file).empty(); ++i) ::Sleep(10);
  return os::read_file(file);
}

std::string many_bytes() {
  std::string bytes(3'000'000, '\0');
  std::iota(bytes.begin(), bytes.end(), '\0');
  return bytes;
}

}  // namespace

TEST_SUITE("processes") {
  TEST_CASE("words arrive as they were given") {
    const os::ProcessResult result =
        os::run_process(stand_in({"words", "", "a b", "\"", "c\\", "d e\\", "\\\"f\\\\\"",
                                  "%PATH%&*", foreign_name}),
                        "", patience);
    CHECK(result.output == "words||a b|\"|c\\|d e\\|\\\"f\\\\\"|%PATH%&*|" + foreign_name);
    CHECK(result.ending() == "exited with status 3");
  }

  TEST_CASE("streams that are larger than a pipe go through unchanged") {
    const std::string bytes = many_bytes();
    const os::ProcessResult result = os::run_process(stand_in({"copy"}), bytes, patience);
    CHECK(result.output.compare(bytes) == 0);
    CHECK(result.errors.compare(bytes) == 0);
    CHECK(os::run_process(stand_in({"words"}), bytes, patience).output == "words");
  }

  TEST_CASE("a program that hangs is killed, and one that is absent is named") {
    CHECK(os::run_process(stand_in({"sleep"}), "", std::chrono::milliseconds{200}).timed_out);
    CHECK_THROWS_WITH_AS(os::Helper{Words{"absent.exe"}},
                         doctest::Contains{"cannot start absent.exe"}, std::system_error);
  }

  TEST_CASE("a helper answers requests side by side, each in the host's present folder") {
    os::Helper helper{stand_in({"helper", "usual"})};
    const auto answer = [&](const std::string& request) {
      return helper.ask(request, patience).value().output;
    };
    const std::string bytes = many_bytes();
    auto large = std::async(std::launch::async, answer, bytes);
    CHECK(answer("small") == "small");
    CHECK(large.get().compare(bytes) == 0);

    const TemporaryFolder folder;
    folder.write(foreign_name + "/a.h", "found");
    const WorkingFolder inside{folder.path() + '/' + foreign_name};
    CHECK(answer("read a.h") == "found");
  }

  TEST_CASE("what a worker prints does not spoil its answer") {
    const os::ProcessResult result = ask_once("chatter");
    CHECK(result.output == "chatter");
    CHECK(contains(result.errors, "noise"));
  }

  TEST_CASE("a worker that passes a limit gives the answer for that") {
    CHECK(ask_once("spin").output == "out of time");
    CHECK(ask_once("grow").output == "out of memory");
    CHECK(ask_once("recurse").output == "out of stack");
  }

  TEST_CASE("a worker that is lost tells how, and harms no other") {
    os::Helper helper{stand_in({"helper", "usual"})};
    CHECK(helper.ask("crash", patience).value().ending() == "was ended by exception 0xc0000005");
    CHECK(helper.ask("vanish", patience).value().ending() == "exited with status 7");
    CHECK(helper.ask("next", patience).value().output == "next");
  }

  TEST_CASE("a worker that hangs is killed with all that it has started") {
    os::ProcessResult result;
    // On a busy machine it may take a while to get so far.
    for (std::chrono::seconds limit{1}; result.errors.empty() && limit < patience; limit *= 4) {
      result = ask_once("hang", limit);
    }
    CHECK(result.timed_out);
    CHECK(ends(result.errors));
  }

  TEST_CASE("a waiting worker ends with its helper, or when it has been idle") {
    const TemporaryFolder folder;
    std::optional<os::Helper> helper{stand_in({"helper", "tell " + folder.path() + "/usual"})};
    const std::string number = await_contents(folder.path() + "/usual");
    helper.reset();
    CHECK(ends(number));

    helper.emplace(stand_in({"helper", "tell " + folder.path() + "/impatient"}));
    CHECK(ends(await_contents(folder.path() + "/impatient")));
    CHECK_FALSE(helper->ask("late", patience).has_value());
  }

  TEST_CASE("a helper that dies as it starts leaves its last words") {
    os::Helper helper{stand_in({"helper", "broken"})};
    CHECK_FALSE(helper.ask("any", patience).has_value());
    CHECK(helper.last_words().errors == "no vendor");
    CHECK(helper.last_words().exit_status == 9);
  }

  TEST_CASE("a change of the environment outdates a helper") {
    const os::Helper helper{stand_in({"helper", "usual"})};
    CHECK_FALSE(helper.is_outdated());
    const Variable added{"KOINE_ADDED", foreign_name};
    CHECK(environment("KOINE_ADDED") == foreign_name);
    CHECK(helper.is_outdated());
  }
}

}  // namespace koine::testing
