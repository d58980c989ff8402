// Images, and the other arguments that are neither numbers nor arrays.

#include "bindings.hpp"

namespace koine::python {
namespace {

void make_image(Pixels* self, const Device& device, int kind, std::string_view format,
                std::uint64_t width, std::uint64_t height, std::uint64_t depth, bool is_exact) {
  const ImageInfo info{
      static_cast<ImageKind>(kind), ImageFormat::named(format), width, height, depth, is_exact};
  new (self) Pixels{Image{TrackedQueue::default_for(device)->queue(), info}};
}

void read_pixels(const Pixels& pixels, nb::handle host) {
  const std::span bytes = host_bytes_of(host);
  Work work = Work::after_waiting(pixels.image.device(), Operand::of_image(pixels, Use::read));
  work.run([&](const Queue& queue) { queue.read(pixels.image, bytes); });
}

/// To the image if it `is_target`, and else from it.
void copy_pixels(const Pixels& pixels, nb::handle array, bool is_target, nb::handle queue) {
  Work work{pixels.image.device(), queue};
  work.operands = {Operand::of_array(array, work.device(), is_target ? Use::read : Use::write),
                   Operand::of_image(pixels, is_target ? Use::write : Use::read)};
  work.run([&](const Queue& on) {
    const Buffer<std::byte>& buffer = work.operands[0].buffer;
    is_target ? on.copy(buffer, pixels.image) : on.copy(pixels.image, buffer);
  });
}

}  // namespace

void bind_images(nb::module_& module) {
  nb::class_<Pixels>{module, "Pixels"}
      .def("__init__", make_image)
      .def("_read", read_pixels)
      .def("_copy", copy_pixels, nb::arg(), nb::arg(), nb::arg().none());

  module.def("pixel_of", [](std::string_view name) {
    const ImageFormat format = ImageFormat::named(name);
    return nb::make_tuple(static_cast<int>(format.number_type()), format.numbers_per_pixel());
  });

  nb::class_<Sampler>{module, "Sampler"}.def(
      "__init__", [](Sampler* self, bool is_normalized, std::uint8_t addressing, bool is_linear) {
        new (self) Sampler{is_normalized, Sampler::Addressing{addressing},
                           is_linear ? Sampler::Filter::linear : Sampler::Filter::nearest};
      });

  nb::class_<LocalCount>{module, "Local"}.def(nb::init<std::uint64_t>());
}

}  // namespace koine::python
