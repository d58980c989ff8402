// The cache, through the command. tests/unit/runtime has the failures that must strike mid-write.

#include <filesystem>
#include <thread>

#include "set_up.hpp"
#include "support/os/files.hpp"

namespace koine::deployment {
namespace {

namespace fs = std::filesystem;

class CachedProject {
 public:
  CachedProject() {
    folder.write("k.cl", "#include \"n.h\"\nkernel void k(global int *out) { *out = N; }");
    set_value(1234);
  }

  void set_value(int value) const { folder.write("n.h", "#define N " + std::to_string(value)); }

  /// Whether it compiles to code with that value in it. No driver runs, with a cache of its own.
  bool builds_as(int value, const std::string& output = "k.kbin", const Words& more = {}) const {
    Words settings{"KOINE_CACHE_DIR=" + cache};
    settings.insert(settings.end(), more.begin(), more.end());
    const std::string path = folder.path() + '/' + output;
    const auto result = run_koine(
        {"compile", folder.path() + "/k.cl", "--target", "opencl:cpu", "-o", path}, settings);
    return result.exit_status == 0 && result.errors.empty() &&
           os::read_file(path).find("= " + std::to_string(value)) != std::string::npos;
  }

  std::vector<fs::path> entries() const {
    std::vector<fs::path> files;
    for (const auto& file : fs::recursive_directory_iterator{cache}) {
      if (file.is_regular_file()) files.push_back(file);
    }
    return files;
  }

  testing::TemporaryFolder folder;
  std::string cache = folder.path() + "/cache";
};

}  // namespace

TEST_SUITE("command") {
  TEST_CASE("32 processes start cold at once, and leave one private entry and no lock") {
    const CachedProject project;
    std::atomic<int> right = 0;
    {
      std::vector<std::jthread> processes;
      processes.reserve(32);
      for (int i = 0; i < 32; ++i) {
        processes.emplace_back([&, i] { right += project.builds_as(1234, std::to_string(i)); });
      }
    }
    CHECK(right == 32);
    REQUIRE(project.entries().size() == 1);
    const fs::path entry = project.entries().front();
    for (const fs::path& path : {entry, entry.parent_path(), entry.parent_path().parent_path()}) {
      CHECK((fs::status(path).permissions() & ~fs::perms::owner_all) == fs::perms::none);
    }

    const Words settings{"KOINE_CACHE_DIR=" + project.cache, "KOINE_CACHE_MB=3"};
    check_says(run_koine({"cache"}, settings).output, {project.cache, "1 entries", "of 3 MiB"});
    check_says(run_koine({"cache", "--clear"}, settings).output, {"0 entries"});
    CHECK(project.entries().empty());
  }

  TEST_CASE("a damaged entry is built again, and a changed include is never stale") {
    const CachedProject project;
    REQUIRE(project.builds_as(1234));
    const std::string entry = project.entries().at(0);
    const std::string good = os::read_file(entry);
    std::string altered = good;
    altered.replace(altered.find("= 1234"), 6, "= 9999");
    for (const std::string& bytes :
         {altered, good.substr(0, 40), std::string{}, std::string(4096, '\0')}) {
      os::replace_file(entry, {bytes});
      CHECK(project.builds_as(1234));
      CHECK(os::read_file(entry) == good);
    }
    project.set_value(4321);
    CHECK(project.builds_as(4321));
  }

  TEST_CASE("an include that appears in a new folder is seen") {
    const CachedProject project;
    project.folder.write("n.h",
                         "#if __has_include(\"new/n.h\")\n#include \"new/n.h\"\n"
                         "#else\n#define N 1234\n#endif");
    REQUIRE(project.builds_as(1234));
    project.folder.write("new/n.h", "#define N 4321");
    CHECK(project.builds_as(4321));
  }

  TEST_CASE("a read-only cache fails no build, and its old entry is not used") {
    const CachedProject project;
    REQUIRE(project.builds_as(1234));
    const fs::path entry = project.entries().at(0);
    const std::string before = os::read_file(entry);
    fs::permissions(entry.parent_path(), fs::perms::owner_read | fs::perms::owner_exec);
    obey_permissions_in_children();
    project.set_value(4321);
    CHECK(project.builds_as(4321));
    CHECK(os::read_file(entry) == before);
    fs::permissions(entry.parent_path(), fs::perms::owner_all);
    CHECK(project.builds_as(4321, "k.kbin", {"KOINE_CACHE_DIR=" + entry.string()}));
  }
}

}  // namespace koine::deployment
