#include <complex>

#include "fixtures.hpp"
#include "kernels/support/embedded.hpp"

namespace koine::conformance {
namespace {

namespace on_host {
#include "kernels/cpp/as_on_the_host.clcpp"
#include "kernels/cpp/complex_operators.clcpp"
}  // namespace on_host

Program cpp_program(const std::string& name, BuildOptions options = {}) {
  return build(std::string{embedded_files().at("kernels/cpp/" + name)},
               options.add("-cl-std=CLC++2021"));
}

Program device_program() {
  return cpp_program("on_the_device.clcpp",
                     BuildOptions{}.instance("count<1>").instance("count<10>"));
}

void compare_with_host(const std::string& topic, void (*on_host)(on_host::Log&, int)) {
  INFO(topic);
  on_host::Log expected{};
  on_host(expected, 1);
  const Buffer<on_host::Log> log{queue(), std::vector<on_host::Log>(1)};
  queue().launch(cpp_program("as_on_the_host.clcpp").kernel("run_" + topic), {1}, log, 1);
  const on_host::Log found = queue().read(log)[0];
  REQUIRE(found.count == expected.count);
  CHECK(std::vector(found.values, found.values + found.count) ==
        std::vector(expected.values, expected.values + expected.count));
}

}  // namespace

TEST_SUITE("C++ kernels") {
  TEST_CASE("complex numbers have the operators of std::complex") {
    SKIP_UNLESS(!is_llvmpipe(), "Mesa 22.3 crashes on some copies of structs");
    // Every result is exact.
    std::vector<std::complex<float>> expected{{2, 2}, {3, -1}, {5, 4}, {-2, 7}, {2, 2}};
    const Buffer<std::complex<float>> z{queue(), expected};
    on_host::use_operators(expected.data());
    queue().launch(cpp_program("complex_operators.clcpp").kernel("operators"), {1}, z);
    CHECK(queue().read(z) == expected);
  }

  TEST_CASE("objects and constants are what the host's compiler makes of them") {
    compare_with_host("scopes", on_host::scopes);
    compare_with_host("temporaries", on_host::temporaries);
    compare_with_host("classes", on_host::classes);
    compare_with_host("constants", on_host::constants);
  }

  TEST_CASE("references and lambdas are what the host's compiler makes of them") {
    SKIP_UNLESS(!is_llvmpipe(), "Mesa 22.3 loses copies of structs, in plain OpenCL C too");
    compare_with_host("references", on_host::references);
    compare_with_host("lambdas", on_host::lambdas);
  }

  TEST_CASE("objects live in every address space, beside vectors and built-ins") {
    const Buffer<float> out{queue(), 24};
    const Buffer<float4> particles{queue(), 4};
    queue().launch(device_program().kernel("spaces"), Range{4}.local(4), out,
                   particles.as<std::byte>(), std::array{4.0F, 8.0F});
    const std::vector<float> found = queue().read(out);
    const std::vector<float> expected{14, 4, 4,  2, 3, 7, 24, 5, 14, 2, 3, 0,
                                      34, 6, 24, 2, 3, 0, 4,  3, 34, 2, 3, 0};
    // The root and the quotient may be a few steps off.
    for (std::size_t i = 0; i < expected.size(); ++i)
      CHECK(found[i] == doctest::Approx(expected[i]));
  }

  TEST_CASE("?: chooses between objects of any address spaces, and temporaries") {
    const Buffer<float> all{queue(), {1, 2, 0, 0, 0, 0}};
    queue().launch(device_program().kernel("choices"), {1}, all.as<std::byte>(), 1);
    CHECK(queue().read(all) == std::vector<float>{1, 2, 22, 4, 7, 8});
  }

  TEST_CASE("?: gives an object when it chooses between numbers in two address spaces") {
    const Buffer<int> out{queue(), {5, 0, 0}};
    queue().launch(device_program().kernel("chosen_numbers"), {1}, out, 1);
    CHECK(queue().read(out) == std::vector{6, 8, 70});
  }

  TEST_CASE("a lambda, and an instance that another kernel calls, may have local variables") {
    const Buffer<int> values{queue(), {1, 2, 3, 4}};
    queue().launch(device_program().kernel("rotate_and_reverse"), Range{4}.local(4), values);
    CHECK(queue().read(values) == std::vector{1, 4, 3, 2});
  }

  TEST_CASE("a template's parameters may give the sizes of work-groups") {
    const Program program = build(R"(
      template <int Lanes>
      __attribute__((reqd_work_group_size(2 * Lanes, 1, 1)))
      kernel void k(global int* out) { out[get_global_id(0)] = get_local_id(0); })",
                                  BuildOptions{}.add("-cl-std=CLC++2021"));
    const Buffer<int> out{queue(), 4};
    queue().launch(program.kernel("k<1>"), {4}, out);
    CHECK(queue().read(out) == std::vector{0, 1, 0, 1});
    queue().launch(program.kernel("k<2>"), {4}, out);
    CHECK(queue().read(out) == std::vector{0, 1, 2, 3});
  }

  TEST_CASE("operands that change a variable are evaluated in the order that C++17 gives them") {
    const Buffer<int> out{queue(), 6, 0};
    queue().launch(device_program().kernel("in_order"), {1}, out, 1);
    CHECK(queue().read(out) == std::vector{12334, 8, 0, 3, 4, 0});
  }

  TEST_CASE("a template's instances are built when they are asked for") {
    const Program program = device_program();
    const Buffer<float> x{queue(), {1, 2, 3, 4}}, y{queue(), {10, 20, 30, 40}};
    const Kernel axpy = program.kernel("axpy<float2>");
    queue().launch(axpy, {2}, float2{2, 3}, x, y);
    CHECK(queue().read(y) == std::vector<float>{12, 26, 36, 52});
    CHECK(axpy == program.kernel("axpy< float2 >"));
    CHECK(axpy.name() == "axpy<float2>");
    CHECK(axpy.signature().parameters[1].spelling == "float2*");

    const Buffer<int> numbers{queue(), {1, 2, 3, 4}};
    queue().launch(program.kernel("axpy<int>"), {4}, 2, numbers, numbers);
    queue().launch(program.kernel("blocks::reverse<int, 2>"), Range{4}.local(2), numbers, 3);
    CHECK(queue().read(numbers) == std::vector{6, 3, 12, 12});
    testing::check_error(Error::Code::invalid_source,
                         {"axpy<Dual>", "test.cl:", "invalid operands"},
                         [&] { program.kernel("axpy<Dual>"); });
    CHECK_THROWS_WITH(program.kernel("axpy"), doctest::Contains("the template axpy<T>"));
  }

  TEST_CASE("a program describes its templates") {
    const std::vector<KernelTemplate> all = device_program().templates();
    REQUIRE(all.size() == 3);
    const auto& [name, open, parameters] = all[1];
    CHECK(name == "blocks::reverse");
    REQUIRE(open.size() == 2);
    CHECK((open[0].name == "T" && open[0].is_type && !open[0].is_optional));
    CHECK((open[1].name == "Size" && !open[1].is_type && open[1].is_optional));
    REQUIRE(parameters.size() == 2);
    CHECK((parameters[0].is_pointer && parameters[0].template_parameter == 0U));
    CHECK((parameters[1].name == "count" && !parameters[1].template_parameter));
    CHECK((!all[0].parameters[0].is_pointer && all[0].parameters[0].template_parameter == 0U));
  }

  TEST_CASE("listed instances share the program's variables, and a late one is refused them") {
    const Program program = device_program();
    const Buffer<int> out{queue(), 1};
    queue().launch(program.kernel("count<1>"), {1}, out);
    queue().launch(program.kernel("count<10>"), {1}, out);
    CHECK(queue().read(out)[0] == 11);
    testing::check_error(Error::Code::invalid_source, {"'launches'", "BuildOptions::instance"},
                         [&] { program.kernel("count<100>"); });
  }

  TEST_CASE("C++ units link with each other and with C") {
    const std::string shared = R"(
      namespace shapes { struct Box { int side; Box(int); int area() const; }; int grown(int); int grown(Box); }
      extern "C" int from_c(int);)";
    const Unit user{{{"user.clcpp", shared + R"(
      template <class T> kernel void k(global T* out) { *out = shapes::grown(*out) + grown(shapes::Box{3}) + from_c(1); })"}}};
    const Unit library{{{"library.clcpp", shared + R"(
      shapes::Box::Box(int given) : side{given} {}
      namespace shapes {
        int Box::area() const { return side * side; }
        int grown(int x) { return x + 100; }
        int grown(Box box) { return box.area() * 1000; }
      })"}}};
    const Unit plain{{{"plain.cl", "int from_c(int x) { return 20 * x; }"}}};
    const Buffer<int> out{queue(), std::vector{5}};
    queue().launch(Program::link(device(), {plain, user, library}).kernel("k<int>"), {1}, out);
    CHECK(queue().read(out)[0] == 9125);
  }
}

}  // namespace koine::conformance
