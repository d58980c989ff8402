#include "rig.hpp"

namespace koine::testing {
namespace {

constexpr cl_image_format int_format{CL_R, CL_SIGNED_INT32};
constexpr Sizes corner{};

constexpr const char* image_source = R"(
kernel void line(read_only image1d_t i, global int* o) { *o = read_imagei(i, 1).x; }
kernel void lines(read_only image1d_array_t i, global int* o) { *o = read_imagei(i, (int2)1).x; }
kernel void plane(read_only image2d_t i, global int* o) { *o = read_imagei(i, (int2)1).x; }
kernel void planes(read_only image2d_array_t i, global int* o) { *o = read_imagei(i, (int4)1).x; }
kernel void volume(read_only image3d_t i, global int* o) { *o = read_imagei(i, (int4)1).x; }
kernel void store(write_only image1d_buffer_t i) { write_imagei(i, 2, (int4)77); }
kernel void sample(read_only image2d_t i, sampler_t s, global int* o) {
  *o = round(255 * read_imagef(i, s, (float2)(1.5f, 0.5f)).x);
})";

TEST_CASE_FIXTURE(Rig, "every type of image is read, written, filled, copied and mapped") {
  struct Shape {
    const char* kernel;
    cl_image_desc description;
    Sizes size;  ///< As commands count.
  };
  cl_program program = build(image_source);
  // The program's pixels have rows of 5, and slices of 4 rows.
  for (const Shape& shape :
       std::vector<Shape>{{"line", {CL_MEM_OBJECT_IMAGE1D, 4, 0, 0, 0, 20}, {4, 1, 1}},
                          {"lines", {CL_MEM_OBJECT_IMAGE1D_ARRAY, 4, 0, 0, 3, 20, 80}, {4, 3, 1}},
                          {"plane", {CL_MEM_OBJECT_IMAGE2D, 4, 3, 0, 0, 20}, {4, 3, 1}},
                          {"planes", {CL_MEM_OBJECT_IMAGE2D_ARRAY, 4, 3, 0, 2, 20, 80}, {4, 3, 2}},
                          {"volume", {CL_MEM_OBJECT_IMAGE3D, 4, 3, 2, 0, 20, 80}, {4, 3, 2}}}) {
    for (const cl_mem_flags flags : {CL_MEM_COPY_HOST_PTR, CL_MEM_USE_HOST_PTR}) {
      CAPTURE(std::string{shape.kernel});
      const auto& [kernel_name, description, size] = shape;
      const bool is_lines = description.image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
      Ints given = counting<int>(80);
      const auto place_of = [&](const Sizes& at) {
        return at[0] + at[1] * (is_lines ? 20 : 5) + at[2] * 20;
      };
      cl_mem image =
          clCreateImage(context, flags, &int_format, &description, given.data(), nullptr);
      REQUIRE(image != nullptr);
      CHECK(ask<std::size_t>(clGetImageInfo, image, CL_IMAGE_HEIGHT) == description.image_height);
      CHECK(ask<std::size_t>(clGetImageInfo, image, CL_IMAGE_DEPTH) == description.image_depth);
      CHECK(ask<std::size_t>(clGetImageInfo, image, CL_IMAGE_ARRAY_SIZE) ==
            description.image_array_size);

      Ints model(size[0] * size[1] * size[2]);
      const auto index_of = [&](const Sizes& at) {
        return at[0] + size[0] * (at[1] + size[1] * at[2]);
      };
      for (std::size_t i = 0; i < model.size(); ++i) {
        model[i] = static_cast<int>(place_of({i % 4, i / 4 % size[1], i / 4 / size[1]}));
      }
      const Sizes inner{1, size[1] > 1, size[2] > 1};
      const Sizes one{1, 1, 1};
      cl_mem out = buffer({0});
      run(with(make(clCreateKernel, program, kernel_name), image, out), 1);
      CHECK(read(out)[0] == model[index_of(inner)]);

      const std::array colour{-7, 0, 0, 0};
      OK(clEnqueueFillImage(queue, image, colour.data(), inner.data(), one.data(), ALONE));
      OK(clEnqueueCopyImage(queue, image, image, inner.data(), corner.data(), one.data(), ALONE));
      model[0] = model[index_of(inner)] = -7;
      const Sizes next{2, 0, 0};
      OK(clEnqueueWriteImage(queue, image, CL_FALSE, next.data(), one.data(), 0, 0, colour.data(),
                             ALONE));
      model[2] = -7;

      std::size_t row = 0;
      std::size_t slice = 1;
      const Sizes rest{3, size[1] - inner[1], 1};
      auto* mapped = static_cast<int*>(
          clEnqueueMapImage(queue, image, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, inner.data(),
                            rest.data(), &row, &slice, ALONE, nullptr));
      REQUIRE(mapped != nullptr);
      CHECK((slice == 0) == (description.image_slice_pitch == 0));
      if (flags == CL_MEM_USE_HOST_PTR) CHECK(mapped == &given[place_of(inner)]);
      const std::size_t last = (rest[1] - 1) * (is_lines ? slice : row) / 4 + 2;
      CHECK(mapped[last] == model.back());
      mapped[last] = model.back() = 500;
      OK(clEnqueueUnmapMemObject(queue, image, mapped, ALONE));

      Ints packed(model.size());
      OK(clEnqueueReadImage(queue, image, CL_TRUE, corner.data(), size.data(), 0, 0, packed.data(),
                            ALONE));
      CHECK(packed == model);
      cl_mem copy = buffer(Ints(model.size()));
      OK(clEnqueueCopyBufferToImage(queue, buffer({8, 9}), image, 4, corner.data(), one.data(),
                                    ALONE));
      OK(clEnqueueCopyImageToBuffer(queue, image, copy, corner.data(), size.data(), 0, ALONE));
      model[0] = 9;
      CHECK(read(copy) == model);
      GIVES(CL_INVALID_VALUE, clEnqueueReadImage(queue, image, CL_TRUE, inner.data(), size.data(),
                                                 0, 0, packed.data(), ALONE));
      GIVES(CL_INVALID_VALUE, clEnqueueReadImage(queue, image, CL_TRUE, corner.data(), size.data(),
                                                 8, 0, packed.data(), ALONE));
      GIVES(CL_MEM_COPY_OVERLAP, clEnqueueCopyImage(queue, image, image, inner.data(), inner.data(),
                                                    rest.data(), ALONE));
      OK(clFinish(queue));
      OK(clReleaseMemObject(image));
    }
  }
}

TEST_CASE_FIXTURE(Rig, "a copy from the layers of an array to the rows of a plane") {
  Ints given = counting<int>(6);
  const cl_image_desc lines{CL_MEM_OBJECT_IMAGE1D_ARRAY, 2, 0, 0, 3};
  cl_mem from =
      make(clCreateImage, context, CL_MEM_COPY_HOST_PTR, &int_format, &lines, given.data());
  cl_mem to = make(clCreateImage2D, context, 0, &int_format, 2, 3, 0, nullptr);
  const Sizes size{2, 3, 1};
  OK(clEnqueueCopyImage(queue, from, to, corner.data(), corner.data(), size.data(), ALONE));
  Ints result(6);
  OK(clEnqueueReadImage(queue, to, CL_TRUE, corner.data(), size.data(), 0, 0, result.data(),
                        ALONE));
  CHECK(result == given);
  const cl_image_format other{CL_R, CL_FLOAT};
  GIVES(CL_IMAGE_FORMAT_MISMATCH,
        clEnqueueCopyImage(queue, from, make(clCreateImage2D, context, 0, &other, 2, 3, 0, nullptr),
                           corner.data(), corner.data(), size.data(), ALONE));
}

TEST_CASE_FIXTURE(Rig, "images share the memory of buffers and of other images") {
  cl_program program = build(image_source);
  cl_mem pixels = buffer(counting<int>(128));
  cl_image_desc description{CL_MEM_OBJECT_IMAGE1D_BUFFER, 128};
  description.buffer = pixels;
  cl_mem line = make(clCreateImage, context, 0, &int_format, &description, nullptr);
  CHECK(ask<cl_mem>(clGetImageInfo, line, CL_IMAGE_BUFFER) == pixels);
  run(with(make(clCreateKernel, program, "store"), line), 1);
  CHECK(read(pixels)[2] == 77);

  description = {CL_MEM_OBJECT_IMAGE2D, 3, 2, 0, 0, 256, 0, 0, 0, {pixels}};
  cl_mem out = buffer({0});
  run(with(make(clCreateKernel, program, "plane"),
           make(clCreateImage, context, 0, &int_format, &description, nullptr), out),
      1);
  CHECK(read(out) == Ints{65});
  description.image_height = 3;
  REFUSES(CL_INVALID_IMAGE_DESCRIPTOR, clCreateImage, context, 0, &int_format, &description,
          nullptr);

  const cl_image_format linear{CL_RGBA, CL_UNORM_INT8};
  const cl_image_format srgb{CL_sRGBA, CL_UNORM_INT8};
  Ints greys{0, 188};
  cl_mem plain =
      make(clCreateImage2D, context, CL_MEM_COPY_HOST_PTR, &linear, 2, 1, 0, greys.data());
  description = {CL_MEM_OBJECT_IMAGE2D, 2, 1, 0, 0, 0, 0, 0, 0, {plain}};
  cl_sampler sampler =
      make(clCreateSampler, context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST);
  run(with(make(clCreateKernel, program, "sample"),
           make(clCreateImage, context, 0, &srgb, &description, nullptr), sampler, out),
      1);
  CHECK(read(out) == Ints{128});
  REFUSES(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, clCreateImage, context, 0, &int_format, &description,
          nullptr);
}

TEST_CASE_FIXTURE(Rig, "linear filtering sees what was written to an image's buffer") {
  cl_kernel between = kernel(R"(kernel void k(read_only image2d_t i, global int* o) {
    const sampler_t linear = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
    *o = round(read_imagef(i, linear, (float2)(0.75f, 1.0f)).x);
  })");
  constexpr std::size_t width = 8;
  const cl_image_format format{CL_R, CL_FLOAT};
  cl_mem bytes = make(clCreateBuffer, context, 0, 4096, nullptr);
  const cl_image_desc description{CL_MEM_OBJECT_IMAGE2D, width, 2, 0, 0, 0, 0, 0, 0, {bytes}};
  cl_mem out = buffer({0});
  with(between, make(clCreateImage, context, 0, &format, &description, nullptr), out);
  for (const float corner_value : {80.0F, 160.0F}) {
    OK(clEnqueueWriteBuffer(queue, bytes, CL_TRUE, 4 * (width + 1), 4, &corner_value, ALONE));
    run(between, 1);
    CHECK(read(out) == Ints{static_cast<int>(corner_value / 8)});
  }
}

TEST_CASE_FIXTURE(Rig, "making images") {
  const auto widest = ask<std::size_t>(clGetDeviceInfo, device, CL_DEVICE_IMAGE2D_MAX_WIDTH);
  constexpr cl_mem_object_type plane = CL_MEM_OBJECT_IMAGE2D;
  for (const auto& [status, format, description] :
       std::vector<std::tuple<cl_int, cl_image_format, cl_image_desc>>{
           {CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, {0, CL_FLOAT}, {plane, 1, 1}},
           {CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, {CL_RGBA, CL_UNORM_SHORT_565}, {plane, 1, 1}},
           {CL_IMAGE_FORMAT_NOT_SUPPORTED, {CL_DEPTH, CL_FLOAT}, {CL_MEM_OBJECT_IMAGE1D, 1}},
           {CL_INVALID_IMAGE_DESCRIPTOR, int_format, {CL_MEM_OBJECT_BUFFER, 1, 1}},
           {CL_INVALID_IMAGE_DESCRIPTOR, int_format, {plane, 1, 0}},
           {CL_INVALID_IMAGE_DESCRIPTOR, int_format, {plane, 1, 1, 0, 0, 4}},
           {CL_INVALID_IMAGE_DESCRIPTOR, int_format, {plane, 1, 1, 0, 0, 0, 0, 2}},
           {CL_INVALID_IMAGE_DESCRIPTOR, int_format, {CL_MEM_OBJECT_IMAGE1D_BUFFER, 1}},
           {CL_INVALID_IMAGE_SIZE, int_format, {plane, widest + 1, 1}}}) {
    REFUSES(status, clCreateImage, context, 0, &format, &description, nullptr);
  }
  REFUSES(CL_INVALID_IMAGE_SIZE, clCreateImage2D, context, 0, &int_format, 0, 1, 0, nullptr);
  REFUSES(CL_INVALID_IMAGE_SIZE, clCreateImage3D, context, 0, &int_format, 2, 2, 1, 0, 0, nullptr);
  REFUSES(CL_INVALID_HOST_PTR, clCreateImage2D, context, CL_MEM_COPY_HOST_PTR, &int_format, 1, 1, 0,
          nullptr);

  std::vector<cl_image_format> formats(256);
  cl_uint count = 0;
  GIVES(CL_INVALID_VALUE, clGetSupportedImageFormats(context, 0, plane, 0, formats.data(), &count));
  OK(clGetSupportedImageFormats(context, CL_MEM_READ_ONLY, plane, formats.size(), formats.data(),
                                &count));
  formats.resize(count);
  // The specification's least: 12 types for each of three orders, and four more formats.
  CHECK(std::ranges::count_if(formats, [](const cl_image_format& format) {
          const auto order = format.image_channel_order;
          return order == CL_R || order == CL_RG || order == CL_RGBA || order == CL_DEPTH ||
                 order == CL_sRGBA;
        }) >= 39);
  for (const cl_image_format& format : formats)
    make(clCreateImage2D, context, CL_MEM_READ_ONLY, &format, 1, 1, 0, nullptr);
}

TEST_CASE_FIXTURE(Rig, "samplers") {
  using List = std::vector<cl_sampler_properties>;
  const List given{CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, 0};
  cl_sampler sampler = make(clCreateSamplerWithProperties, context, given.data());
  CHECK(ask<cl_bool>(clGetSamplerInfo, sampler, CL_SAMPLER_NORMALIZED_COORDS) == CL_TRUE);
  CHECK(ask<cl_uint>(clGetSamplerInfo, sampler, CL_SAMPLER_ADDRESSING_MODE) == CL_ADDRESS_CLAMP);
  CHECK(ask<cl_uint>(clGetSamplerInfo, sampler, CL_SAMPLER_FILTER_MODE) == CL_FILTER_LINEAR);
  CHECK(ask_list<cl_sampler_properties>(clGetSamplerInfo, sampler, CL_SAMPLER_PROPERTIES) == given);
  for (const List& bad :
       {List{7, 0, 0}, List{CL_SAMPLER_ADDRESSING_MODE, 0, 0},
        List{CL_SAMPLER_NORMALIZED_COORDS, 1, CL_SAMPLER_NORMALIZED_COORDS, 1, 0}}) {
    REFUSES(CL_INVALID_VALUE, clCreateSamplerWithProperties, context, bad.data());
  }
}

}  // namespace
}  // namespace koine::testing
