// The header that koine_add_kernels makes. What must not compile is shown by `std::invocable`.

#include "2 odd's name.cl.hpp"
#include "set_up.hpp"

namespace koine::deployment {
namespace {

namespace odd = typed::kernels_2_odd_s_name_cl;

template <auto member, class... Arguments>
constexpr bool takes =
    std::invocable<decltype(std::declval<odd::Kernels>().*member), Queue, Range, Arguments...>;

template <class Step, class Element, class Room = Local<float4>>
constexpr bool moves = takes<&odd::Kernels::program_, Step, Buffer<Element>, Room>;

struct OwnParticle {
  float3 position;
  std::array<int, 2> counts;
  float mass;
};
struct Reordered {
  float3 position;
  float mass;
  int counts[2];
};
struct Retyped {
  float3 position;
  int counts[2];
  int mass;
};
struct Unaligned {
  float position[3];
  int counts[2];
  float mass;
};

static_assert(moves<float, odd::Particle> && moves<int, OwnParticle> && moves<double, std::byte>);
static_assert(!moves<float, Reordered> && !moves<float, Retyped> && !moves<float, Unaligned>);
static_assert(!moves<float, float> && !moves<float2, OwnParticle>);
static_assert(!moves<Buffer<float>, OwnParticle>);
static_assert(moves<float, OwnParticle, Local<float>> && !moves<float, OwnParticle, Local<int>>);
static_assert(!moves<float, OwnParticle, Buffer<float4>>);
static_assert(!takes<&odd::Kernels::program_, float, Buffer<OwnParticle>>);
static_assert(!takes<&odd::Kernels::program_, float, const OwnParticle*, Local<float4>>);
static_assert(!takes<&odd::Kernels::program_, float, std::vector<OwnParticle>, Local<float4>>);

template <class Packet, class Pair>
constexpr bool passes =
    takes<&odd::Kernels::objects, Image, Sampler, Pipe<Packet>, Buffer<char>, Pair>;
static_assert(passes<int, int2> && passes<std::byte, long2>);
static_assert(!passes<float, int2> && !passes<int, float2> && !passes<int, int>);
static_assert(!takes<&odd::Kernels::objects, Sampler, Image, Pipe<int>, std::nullptr_t, int2>);

static_assert(takes<&odd::Kernels::numbers, Buffer<bfloat16>, std::complex<float>>);
static_assert(!takes<&odd::Kernels::numbers, Buffer<half>, std::complex<float>>);
static_assert(!takes<&odd::Kernels::numbers, Buffer<bfloat16>, std::complex<double>>);

}  // namespace

TEST_SUITE("device") {
  TEST_CASE("embedded kernels run through their typed header") {
    const Queue queue{Device::select()};
    const odd::Kernels kernels{queue.device()};

    odd::class_ item{};
    item.tag = 1;
    item.template_ = 20;
    item.late = 300;
    const Buffer<odd::Kernels_> out{queue, 1};
    kernels.new_(queue, {1}, item, out);
    CHECK(queue.read(out)[0].first.a == 4321);
    CHECK(queue.read(out)[0].second.b == 0.5F);

    // The same file, added again with another macro.
    again::kernels_2_odd_s_name_cl::Kernels{queue.device()}.new_(queue, {1}, item,
                                                                 out.as<std::byte>());
    CHECK(queue.read(out)[0].first.a == 328);

    const Buffer<OwnParticle> particles{queue, 2, {{1, 2, 3}, {}, 9}};
    kernels.program_(queue, {2}, 0.5, particles, Local<float4>{1});
    CHECK(queue.read(particles)[1].position == float3{1.5, 2.5, 3.5});
  }
}

}  // namespace koine::deployment
