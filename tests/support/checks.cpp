#include "support/checks.hpp"

#include <filesystem>
#include <random>

#include "support/environment.hpp"
#include "support/formatted.hpp"
#include "support/os/files.hpp"
#include "support/os/paths.hpp"

namespace koine::testing {

void check_error(Error::Code code, std::initializer_list<std::string_view> words,
                 const std::function<void()>& action) {
  try {
    action();
    FAIL_CHECK("no error was thrown; expected one that says " << std::string{*words.begin()});
  } catch (const Error& error) {
    const std::string message = error.what();
    INFO(message);
    CHECK(error.code() == code);
    for (const std::string_view word : words) {
      CHECK_MESSAGE(message.find(word) != std::string::npos, "missing: " << std::string{word});
    }
  }
}

void check_reason(Error::Reason reason, Error::Code code, const std::function<void()>& action) {
  try {
    action();
    FAIL_CHECK("no error was thrown; expected the reason " << static_cast<int>(reason));
  } catch (const Error& error) {
    INFO(std::string{error.what()});
    CHECK(error.reason() == reason);
    CHECK(error.code() == code);
  }
}

// Under Wine, KOINE_TEST_FOLDER gives paths that mean the same to a compiler outside.
TemporaryFolder::TemporaryFolder() {
  namespace fs = std::filesystem;
  const std::string parent = environment("KOINE_TEST_FOLDER").value_or(os::temporary_folder());
  do {
    path_ = formatted("{}{}koine-test-{:08x}", parent,
                      os::path_of(parent).has_filename() ? "/" : "", std::random_device{}());
  } while (!fs::create_directory(os::path_of(path_)));
  fs::permissions(os::path_of(path_), fs::perms::owner_all);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(os::path_of(path_), ignored);
}

std::string TemporaryFolder::write(const std::string& name, std::string_view bytes) const {
  std::string file = path_ + '/' + name;
  std::filesystem::create_directories(os::path_of(file).parent_path());
  os::replace_file(file, {bytes});
  return file;
}

}  // namespace koine::testing
