// Kernel templates, ahead of time.

#include "set_up.hpp"
#include "templates.clcpp.hpp"

namespace koine::deployment {

TEST_SUITE("device") {
  TEST_CASE("listed instances are embedded, and others need the source") {
    const Queue queue{Device::select()};
    const templates_cl::Kernels kernels{queue.device()};
    const Buffer<templates_cl::Pair_float> pairs{queue, 1, {1, 2}};
    kernels.advance_float_3(queue, {1}, pairs);
    queue.launch(kernels.program.kernel("advance<float, 10>"), {1}, pairs);
    CHECK(queue.read(pairs)[0].second == 15);

    const Program closed = Program::from_binary(queue.device(), kernels.program.binary());
    queue.launch(closed.kernel("advance<float,3>"), {1}, pairs);
    CHECK(queue.read(pairs)[0].second == 18);
    CHECK(closed.templates().at(0).name == "advance");
    testing::check_error(Error::Code::invalid_argument,
                         {"--kernel 'advance<int, 1>'", "--keep-source"},
                         [&] { closed.kernel("advance<int, 1>"); });
  }
}

}  // namespace koine::deployment
