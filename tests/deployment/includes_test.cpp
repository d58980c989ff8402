// Includes mean the same from the disk, from the cache and from kept source.

#include <filesystem>

#include "module/kbin.hpp"
#include "set_up.hpp"
#include "support/kept_files.hpp"
#include "support/text.hpp"

namespace koine::deployment {
namespace {

namespace fs = std::filesystem;

struct IncludingProject {
  /// Its kernel gives `value`.
  Unit unit(const std::string& includes, const std::string& value,
            const BuildOptions& options = {}) const {
    return {
        {{path("k.cl"), includes + "\nkernel void k(global int* out) { *out = " + value + "; }"}},
        options};
  }

  std::string path(const std::string& name) const { return folder.path() + '/' + name; }

  int result_of(const Program& program) const {
    const Buffer<int> out{queue, 1};
    queue.launch(program.kernel("k"), {1}, out);
    return queue.read(out)[0];
  }

  int from_disk(const Unit& source) const { return result_of(Program::link(device, {source})); }

  /// Built directly, from a .kbin and from a checked unit.
  std::vector<int> in_every_way(const Unit& source) const {
    return {
        from_disk(source),
        result_of(Program::from_binary(device, Binary::link({source}, {}, Keep::code_and_source))),
        from_disk(check_unit(device, source).unit)};
  }

  testing::TemporaryFolder folder;
  Device device = Device::select();
  Queue queue{device};
};

constexpr const char* counted_once =
    "#pragma once\n#ifdef SEEN\n#define TWICE 1\n#endif\n#define SEEN\n";
constexpr const char* includes_both =
    "#include \"a/once.h\"\n#include \"b/once.h\"\n#ifndef TWICE\n#define TWICE 0\n#endif";

}  // namespace

TEST_SUITE("kept") {
  TEST_CASE_FIXTURE(IncludingProject, "equal headers are two files, and a link's are one") {
    folder.write("a/once.h", counted_once);
    folder.write("b/once.h", counted_once);
    const Unit both = unit(includes_both, "TWICE");
    CHECK(in_every_way(both) == std::vector{1, 1, 1});
    CHECK(Binary::link({both}, {}, Keep::code_and_source).info().includes ==
          std::vector{path("a/once.h"), path("b/once.h")});
    Unit given = both;
    given.files = {{path("a/once.h"), counted_once}, {path("b/once.h"), counted_once}};
    CHECK(from_disk(given) == 1);

    fs::remove_all(path("b"));
    fs::create_directory_symlink("a", path("b"));
    CHECK(in_every_way(both) == std::vector{0, 0, 0});

    // As version 0.1.0 wrote it.
    const Binary binary = Binary::link({both}, {}, Keep::code_and_source);
    kbin::Contents old = kbin::decode(as_text(binary.bytes()));
    REQUIRE(std::erase_if(old.includes,
                          [](const Source& file) { return kept::is_note(file.name); }) == 1);
    const std::string bytes = kbin::encode(old);
    CHECK(result_of(Program::from_binary(
              device, Binary::from_bytes(std::as_bytes(std::span{bytes})))) == 0);
  }

  TEST_CASE_FIXTURE(IncludingProject, "a step back from a link leads where it led on the disk") {
    folder.write("real/inner/start.h",
                 "#include \"../both.h\"\n#if __has_include(\"../outer.h\")\n#error\n#endif");
    folder.write("real/both.h", "#define REAL 1");
    folder.write("both.h", "#define OUTER 20");
    folder.write("outer.h", "#define MORE 300");
    fs::create_directory_symlink("real/inner", path("link"));
    CHECK(in_every_way(unit("#include \"outer.h\"\n#include \"link/start.h\"\n#include \"both.h\"",
                            "REAL + OUTER + MORE")) == std::vector{321, 321, 321});
  }

  TEST_CASE_FIXTURE(IncludingProject, "each unit keeps the header that it read") {
    folder.write("n.h", "#define N 1");
    const Unit first =
        check_unit(device, unit("#include \"n.h\"\nint other(void);", "N + other()")).unit;
    folder.write("n.h", "#define N 20");
    const Unit second{{{path("other.cl"), "#include \"n.h\"\nint other(void) { return N; }"}}};
    for (const Unit& other : {second, check_unit(device, second).unit}) {
      CHECK(result_of(Program::from_binary(
                device, Binary::link({first, other}, {}, Keep::code_and_source))) == 21);
    }
  }

  TEST_CASE_FIXTURE(IncludingProject,
                    "the cache notices a folder or a file that gives way to a header") {
    folder.write("first/n.h/anything", "");
    folder.write("first/inner", "");
    folder.write("second/n.h", "#define N 1");
    folder.write("second/inner/m.h", "#define M 10");
    const Unit source = unit("#include <n.h>\n#include <inner/m.h>", "N + M",
                             BuildOptions{}.include(path("first")).include(path("second")));
    CHECK(from_disk(source) == 11);
    CHECK(Program::link(device, {source}).was_cached());
    fs::remove_all(path("first/n.h"));
    folder.write("first/n.h", "#define N 2");
    CHECK(from_disk(source) == 12);
    fs::remove(path("first/inner"));
    folder.write("first/inner/m.h", "#define M 20");
    CHECK(from_disk(source) == 22);
  }
}

}  // namespace koine::deployment
