#include "support/checks.hpp"

#include <cstdlib>
#include <filesystem>
#include <stdexcept>

#include "support/os/files.hpp"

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

TemporaryFolder::TemporaryFolder()
    : path_{std::filesystem::temp_directory_path() / "koine-test-XXXXXX"} {
  if (::mkdtemp(path_.data()) == nullptr) throw std::runtime_error{"cannot make " + path_};
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string TemporaryFolder::write(const std::string& name, std::string_view bytes) const {
  const std::filesystem::path file = std::filesystem::path{path_} / name;
  std::filesystem::create_directories(file.parent_path());
  os::replace_file(file, {bytes});
  return file;
}

}  // namespace koine::testing
