// The finer level of errors. Each reason keeps the code that its failure has always had.

#include "fixtures.hpp"

namespace koine::conformance {

TEST_SUITE("reasons") {
  using enum Error::Reason;
  using testing::check_reason;

  TEST_CASE("a wrong argument says which rule it broke") {
    constexpr auto code = Error::Code::invalid_argument;
    const Kernel add = basic_kernel("add");
    const Buffer<int> values{queue(), 8};
    check_reason(argument_count, code, [&] { queue().launch(add, {1}, values); });
    check_reason(argument_type, code, [&] { queue().launch(add, {1}, values.as<float>(), 1); });
    check_reason(argument_type, code, [&] { queue().launch(add, {1}, values, 1.0); });
    check_reason(argument_value, code, [&] { queue().launch(add, {1}, values, UINT32_MAX); });
    check_reason(misaligned, code, [&] {
      queue().launch(basic_kernel("scale4"), {1}, values.as<float>().slice(1, 4), 1.0F);
    });
    check_reason(unknown_name, code, [] { basic_kernel("absent"); });
    int on_host = 0;
    check_reason(wrong_device, code, [&] { queue().launch(add, {1}, &on_host, 1); });
    for (const Device& other : other_devices()) {
      const Queue other_queue{other};
      check_reason(wrong_device, code, [&] { queue().launch(add, {1}, Buffer<int>{other, 1}, 1); });
      check_reason(wrong_device, code, [&] { other_queue.launch(add, {1}, values, 1); });
      check_reason(wrong_device, code, [&] { other_queue.read(values); });
    }
    check_reason(unspecified, Error::Code::file, [] { Source::from_file("/nonexistent/k.cl"); });
  }

  TEST_CASE("a wrong size or place does too") {
    constexpr auto code = Error::Code::out_of_range;
    const Buffer<int> values{queue(), 8};
    check_reason(negative_size, code, [&] { values.slice(-1); });
    check_reason(outside_memory, code, [&] { values.slice(4, 5); });
    check_reason(outside_memory, code, [&] { queue().copy(values, values, CopyBox{9}); });
    check_reason(empty_group, code, [] { (void)Range{4}.local(0); });
    check_reason(dimensions, Error::Code::invalid_argument, [] { (void)Range{4}.local(2, 2); });
  }

  TEST_CASE("a kernel checks a range as its launch would") {
    const Program program = build(R"(
      kernel void any(local int* scratch) { scratch[0] = 0; }
      __attribute__((reqd_work_group_size(2, 1, 1))) kernel void fixed(local int* scratch) {})");
    const Kernel any = program.kernel("any");
    const auto check = [](Error::Reason reason, Error::Code code, const Kernel& kernel,
                          const Range& range) {
      check_reason(reason, code, [&] { kernel.check(range); });
      check_reason(reason, code, [&] { queue().launch(kernel, range, Local<int>{1}); });
    };
    const auto [x, y, z] = device().info().max_group_shape;
    check(global_size, Error::Code::out_of_range, any, {UINT64_MAX, 2});
    check(global_offset, Error::Code::out_of_range, any, Range{2}.offset(UINT64_MAX));
    check(group_shape, Error::Code::limit_exceeded, any, Range{1}.local(x + 1));
    check(group_shape, Error::Code::limit_exceeded, any, Range{1, 1, 1}.local(1, 1, z + 1));
    check(group_size, Error::Code::limit_exceeded, any, Range{1, 1, 1}.local(x, y, z));
    check(required_group_size, Error::Code::invalid_argument, program.kernel("fixed"),
          Range{4}.local(4));
    CHECK_NOTHROW(any.check(Range{7}.local(2).offset(1)));
    CHECK_NOTHROW(program.kernel("fixed").check({7}));
    check_reason(local_memory, Error::Code::limit_exceeded, [&] {
      queue().launch(any, {1}, Local<std::byte>{device().info().local_memory_size + 1});
    });
  }
}

}  // namespace koine::conformance
