#include "set_up.hpp"

#include <aclapi.h>

#include <fstream>
#include <koine/cache.hpp>
#include <koine/source.hpp>
#include <thread>

#include "support/os/scratch_file.hpp"

namespace koine::testing {

TEST_SUITE("files") {
  TEST_CASE("a name outside every code page reaches the system in UTF-16") {
    const TemporaryFolder folder;
    const std::string file = folder.write(foreign_name,
                                          "a\r\n\x1A"
                                          "b");
    const std::filesystem::path wide = os::path_of(folder.path()) / foreign_name_in_utf16;
    CHECK(::GetFileAttributesW(wide.c_str()) != INVALID_FILE_ATTRIBUTES);
    CHECK(os::read_file(file) ==
          "a\r\n\x1A"
          "b");
    CHECK(Source::from_file(wide).name.ends_with('/' + foreign_name));
    CHECK(os::files_in(folder.path()).at(0).ends_with(foreign_name));
    check_error(Error::Code::file, {foreign_name + "x"},
                [&] { Source::from_file(wide.native() + L'x'); });
  }

  TEST_CASE("a path may be longer than MAX_PATH") {
    const TemporaryFolder folder;
    const std::string file = folder.path() + '/' + std::string(250, 'n');
    os::replace_file(file, {"long"});
    CHECK(os::read_file(file) == "long");
    CHECK(::DeleteFileW(os::long_path(file).c_str()));
  }

  TEST_CASE("a file's identity changes when it is replaced, and not with its spelling") {
    const TemporaryFolder folder;
    const std::string first = os::file_identity(folder.write("a", "1"));
    CHECK(os::file_identity(folder.path() + "\\.\\A") == first);
    CHECK(os::file_identity(folder.write("a", "2")) != first);
    CHECK(os::file_identity(folder.path() + "/b").empty());
  }

  TEST_CASE("replacing waits for a reader, and loses nothing if that stays") {
    const TemporaryFolder folder;
    const std::string file = folder.write("a", "old");
    std::ifstream reader{os::path_of(file)};
    CHECK_THROWS_AS(os::replace_file(file, {"new"}), std::system_error);
    CHECK(os::read_file(file) == "old");
    CHECK(os::files_in(folder.path()).size() == 1);

    const std::jthread closer{[&] {
      ::Sleep(20);
      reader.close();
    }};
    os::replace_file(file, {"new"});
    CHECK(os::read_file(file) == "new");
  }

  TEST_CASE("a device is written to, and a file past the limit is refused") {
    CHECK_NOTHROW(os::replace_file("NUL", {"lost"}));
    const TemporaryFolder folder;
    CHECK_THROWS_AS(os::read_file(folder.write("a", "123"), 2), std::system_error);
    os::check_can_write_in(folder.path());
    CHECK(os::files_in(folder.path()).size() == 1);
    CHECK_THROWS_AS(os::check_can_write_in(folder.path() + "/none"), std::system_error);
  }

  TEST_CASE("the cache is under LOCALAPPDATA, in a folder that nobody else may write") {
    const TemporaryFolder folder;
    const Variable unset{"KOINE_CACHE_DIR", ""};
    const Variable home{"LOCALAPPDATA", folder.path() + '/' + foreign_name};
    std::wstring cache =
        (os::path_of(folder.path()) / foreign_name_in_utf16 / "koine" / "modules").native();
    CHECK(cache_info().folder == cache);

    // No list of permissions means that everybody has all.
    REQUIRE(::SetNamedSecurityInfoW(cache.data(), SE_FILE_OBJECT, DACL_SECURITY_INFORMATION,
                                    nullptr, nullptr, nullptr, nullptr) == ERROR_SUCCESS);
    CHECK(cache_info().folder.empty());
  }

  TEST_CASE("a scratch file gives what a library has added") {
    std::string path;
    {
      os::ScratchFile scratch;
      path = scratch.path();
      std::ofstream log{os::path_of(path)};
      log << "one" << std::flush;
      CHECK(scratch.read_more() == "one");
      log << "two" << std::flush;
      CHECK(scratch.read_more() == "two");
    }
    std::filesystem::remove(os::path_of(path));
  }
}

}  // namespace koine::testing
