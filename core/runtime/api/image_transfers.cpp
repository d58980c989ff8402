// A queue's reads, writes, copies and fills of images, as pitched copies of their bytes.

#include <koine/queue.hpp>

#include "runtime/base/internals.hpp"
#include "runtime/memory/image_format.hpp"
#include "runtime/memory/image_state.hpp"
#include "runtime/queue/queue_state.hpp"

namespace koine {
namespace {

using detail::fail;
using detail::image_state_of;

/// The region as the source of a copy of bytes, whose target has `pitches`.
CopyBox box_out_of(const Image& image, const ImageRegion& region, const Pitches& pitches) {
  const module::ImageShape& shape = image_state_of(image).shape();
  const auto extent = [&](const char* axis, std::uint64_t start, const std::optional<Size>& wanted,
                          std::uint64_t size) -> std::uint64_t {
    if (start > size || (wanted && *wanted > size - start)) {
      fail(Error::Reason::outside_memory,
           "the region is outside the image of {} x {} x {}: in {} it takes {} pixels from {} on",
           shape.width, shape.height, shape.depth, axis, std::uint64_t{wanted.value_or(0)}, start);
    }
    return wanted.value_or(size - start);
  };
  const std::uint64_t slice_pitch = std::uint64_t{shape.row_pitch} * shape.height;
  return {extent("x", region.x, region.width, shape.width) * shape.pixel_size,
          extent("y", region.y, region.height, shape.height),
          extent("z", region.z, region.depth, shape.depth),
          {region.x * shape.pixel_size + region.y * shape.row_pitch + region.z * slice_pitch,
           shape.row_pitch, slice_pitch},
          {0, pitches.row, pitches.slice}};
}

CopyBox box_into(const Image& image, const ImageRegion& region, const Pitches& pitches) {
  CopyBox box = box_out_of(image, region, pitches);
  std::swap(box.source, box.target);
  return box;
}

/// Without pitches, another size is most likely another idea of the format.
void check_packed_size(const Image& image, const CopyBox& box, const Pitches& pitches,
                       std::uint64_t size) {
  const std::uint64_t needed = box.width * box.height * box.depth;
  if (pitches.row != 0 || pitches.slice != 0 || size == needed) return;
  fail(Error::Code::out_of_range, "these pixels of {} take {} bytes, but the host memory has {}",
       image.info().format.name(), needed, size);
}

void note_image_written(const Queue& queue, const Image& image) {
  detail::state_of(queue).add(
      detail::ImageWritten{std::static_pointer_cast<detail::ImageState>(resource_of(image))});
}

template <class Widest, class Lane>
void fill_image(const Queue& queue, const Image& image, const Vector<Lane, 4>& colour,
                const ImageRegion& region) {
  const auto pixel = detail::encode_pixel(
      image.info().format,
      {Widest{colour.x}, Widest{colour.y}, Widest{colour.z}, Widest{colour.w}});
  const CopyBox box = box_into(image, region, {});
  const Buffer<std::byte> bytes = resource_of(image)->bytes();
  const std::uint64_t size = box.width * box.height * box.depth;
  if (size == bytes.size()) {
    queue.fill(bytes, pixel);
    note_image_written(queue, image);
  } else {
    const Buffer<std::byte> filled{queue, size};
    queue.fill(filled, pixel);
    queue.copy(filled, image, region);
  }
}

}  // namespace

void Queue::read_pixels(const Image& source, std::span<std::byte> target, const ImageRegion& region,
                        const Pitches& pitches) const {
  const CopyBox box = box_out_of(source, region, pitches);
  check_packed_size(source, box, pitches, target.size());
  read(resource_of(source)->bytes(), target, box);
}

std::uint64_t Queue::size_of_pixels(const Image& image, const ImageRegion& region) {
  const CopyBox box = box_out_of(image, region, {});
  return box.width * box.height * box.depth;
}

void Queue::write_pixels(const Image& target, std::span<const std::byte> source,
                         const ImageRegion& region, const Pitches& pitches) const {
  state_->check_not_capturing("write and wait");
  const CopyBox box = box_into(target, region, pitches);
  check_packed_size(target, box, pitches, source.size());
  write_async(resource_of(target)->bytes(), source, box);
  note_image_written(*this, target);
  wait();
}

void Queue::copy(const Image& source, const Image& target, const ImageRegion& from,
                 const std::array<Size, 3>& to) const {
  const ImageFormat& format = source.info().format;
  if (format != target.info().format) {
    fail(Error::Code::invalid_argument, "cannot copy from an image of {} to one of {}",
         format.name(), target.info().format.name());
  }
  CopyBox box = box_out_of(source, from, {});
  const ImageRegion into{to[0],      to[1],    to[2], box.width / format.pixel_size(),
                         box.height, box.depth};
  box.target = box_into(target, into, {}).target;
  copy(resource_of(source)->bytes(), resource_of(target)->bytes(), box);
  note_image_written(*this, target);
}

void Queue::copy(const Image& source, const Buffer<std::byte>& target, const ImageRegion& region,
                 const Pitches& pitches) const {
  copy(resource_of(source)->bytes(), target, box_out_of(source, region, pitches));
}

void Queue::copy(const Buffer<std::byte>& source, const Image& target, const ImageRegion& region,
                 const Pitches& pitches) const {
  copy(source, resource_of(target)->bytes(), box_into(target, region, pitches));
  note_image_written(*this, target);
}

void Queue::fill(const Image& target, const float4& colour, const ImageRegion& region) const {
  fill_image<double>(*this, target, colour, region);
}

void Queue::fill(const Image& target, const int4& colour, const ImageRegion& region) const {
  fill_image<std::int64_t>(*this, target, colour, region);
}

void Queue::fill(const Image& target, const uint4& colour, const ImageRegion& region) const {
  fill_image<std::uint64_t>(*this, target, colour, region);
}

}  // namespace koine
