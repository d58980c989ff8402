#include "runtime/memory/image_state.hpp"

#include "runtime/base/internals.hpp"
#include "runtime/memory/allocation.hpp"
#include "runtime/memory/device_state.hpp"

namespace koine::detail {
namespace {

void check_image_sizes(const ImageInfo& info) {
  using enum ImageKind;
  const ImageKind kind = info.kind;
  const bool is_line = kind == image_1d || kind == image_1d_buffer || kind == image_1d_array;
  const bool has_depth = kind == image_1d_array || kind == image_2d_array || kind == image_3d ||
                         kind == image_2d_array_depth;
  const std::uint64_t width = info.width;
  const std::uint64_t height = info.height;
  const std::uint64_t depth = info.depth;
  if ((is_line && height != 1) || (!has_depth && depth != 1) ||
      std::min({width, height, depth}) == 0) {
    fail(Code::invalid_argument,
         "an {} cannot be {} x {} x {}: sizes that it lacks are 1, layers count as depth, and none "
         "is 0",
         name_of(kind), width, height, depth);
  }
  // Kernels count a row's bytes and an image's rows in 32 bits.
  constexpr std::uint64_t most = INT32_MAX;
  if (width > most / info.format.pixel_size() || height > most / depth) {
    fail(Code::limit_exceeded,
         "an image of {} x {} x {} is past the limits: {} bytes in a row, and as many rows", width,
         height, depth, most);
  }
}

module::ImageShape image_shape_for(const ImageInfo& info, std::uint64_t row_pitch) {
  const bool is_depth =
      info.kind == ImageKind::image_2d_depth || info.kind == ImageKind::image_2d_array_depth;
  if (!info.format.is_supported() || is_depth != (info.format.order == ImageFormat::Order::depth)) {
    fail(Code::unsupported, "{} is no supported format for an {}", info.format.name(),
         name_of(info.kind));
  }
  check_image_sizes(info);
  const std::uint32_t pixel_size = info.format.pixel_size();
  if (row_pitch == 0) row_pitch = info.width * pixel_size;
  if (row_pitch < info.width * pixel_size || row_pitch % pixel_size != 0 || row_pitch > INT32_MAX) {
    fail(Code::invalid_argument, "a row pitch of {} bytes does not suit {} pixels of {} bytes",
         row_pitch, std::uint64_t{info.width}, pixel_size);
  }
  const auto narrow = [](auto value) { return static_cast<std::uint32_t>(value); };
  return {narrow(info.width),        narrow(info.height),         narrow(info.depth),
          narrow(info.format.order), narrow(info.format.channel), pixel_size,
          narrow(row_pitch)};
}

std::uint64_t image_size_for(const module::ImageShape& shape) {
  return std::uint64_t{shape.row_pitch} * shape.height * shape.depth;
}

}  // namespace

const char* name_of(ImageKind kind) {
  constexpr std::array names{"image1d_t",       "image1d_buffer_t",     "image1d_array_t",
                             "image2d_t",       "image2d_array_t",      "image3d_t",
                             "image2d_depth_t", "image2d_array_depth_t"};
  return names.at(static_cast<std::size_t>(kind));
}

std::shared_ptr<ImageState> ImageState::make(DeviceState& device, const ImageInfo& info,
                                             const Timeline* own) {
  const module::ImageShape shape = image_shape_for(info, 0);
  return std::make_shared<ImageState>(allocate_slice(device, image_size_for(shape), own), info,
                                      shape);
}

std::shared_ptr<ImageState> ImageState::view(const Slice& slice, ImageInfo info,
                                             std::uint64_t row_pitch) {
  const module::ImageShape shape = image_shape_for(info, row_pitch);
  if (image_size_for(shape) > size_of(slice) || slice.offset % shape.pixel_size != 0) {
    fail(Code::out_of_range,
         "the image needs {} bytes aligned to {}, but the buffer has {} from byte {} on",
         image_size_for(shape), shape.pixel_size, size_of(slice), slice.offset);
  }
  // Writes through the buffer would go unnoticed by a texture's copy.
  info.is_exact |= !info.filters_in_place;
  return std::make_shared<ImageState>(slice, info, shape);
}

ImageState::~ImageState() {
  if (textures_) slice().allocation->device().retire(std::move(textures_));
  if (textures_in_place_ && *textures_in_place_)
    slice().allocation->device().retire(std::move(*textures_in_place_));
}

backend::Textures* ImageState::textures_in_place() {
  if (!textures_in_place_) {
    const Allocation& allocation = *slice().allocation;
    // Borrowed memory may be the host's.
    textures_in_place_ =
        info_.kind != ImageKind::image_2d || allocation.is_borrowed()
            ? nullptr
            : allocation.device().driver().view_as_textures(
                  info_, allocation.memory()->address + slice().offset, shape_.row_pitch);
  }
  return textures_in_place_->get();
}

bool ImageState::offer_point_texture() {
  std::call_once(offered_, [this] {
    using enum ImageFormat::Order;
    // The hardware gives these exactly as software would. It is slower than loads for wider pixels.
    const auto& [order, channel] = info_.format;
    const bool gains = channel == ImageFormat::Channel::unorm8
                           ? order == r || order == rgba || order == bgra
                           : channel == ImageFormat::Channel::float32 && order == r;
    const std::lock_guard lock{mutex_};
    backend::Textures* textures = gains ? textures_in_place() : nullptr;
    const std::uint64_t object = textures != nullptr ? textures->object_for({}) : 0;
    if (object == 0 || object >= module::known_texture) return;
    textured_shape_ = shape_;
    textured_shape_.point_texture = static_cast<std::uint32_t>(object);
    has_point_texture_ = true;
  });
  return has_point_texture_;
}

bool ImageState::suits_textures() const {
  using Channel = ImageFormat::Channel;
  const auto& [order, channel] = info_.format;
  return !info_.is_exact &&
         (info_.kind == ImageKind::image_2d || info_.kind == ImageKind::image_3d) &&
         (channel <= Channel::unorm16 || channel >= Channel::float16) &&
         order != ImageFormat::Order::srgba && order != ImageFormat::Order::sbgra;
}

void ImageState::note_written() {
  const std::lock_guard lock{mutex_};
  is_copy_current_ = false;
}

std::uint64_t ImageState::texture_for(backend::Stream& stream, std::uint32_t flags) {
  // Reading one pixel in software is exact, and needs no copy.
  if ((flags & static_cast<std::uint32_t>(Sampler::Filter::linear)) == 0) return 0;
  const Sampler sampler{(flags & 1) != 0, static_cast<Sampler::Addressing>(flags & 0xE),
                        Sampler::Filter::linear};
  const std::lock_guard lock{mutex_};
  if (info_.filters_in_place) {
    backend::Textures* textures = suits_textures() ? textures_in_place() : nullptr;
    return textures != nullptr ? textures->object_for(sampler) : 0;
  }
  if (!std::exchange(has_asked_for_textures_, true) && suits_textures()) {
    textures_ = slice().allocation->device().driver().make_textures(info_);
  }
  if (!textures_) return 0;
  if (!is_copy_current_) {
    textures_->copy_from(stream, *slice().allocation->memory());
    copied_ = stream.mark(Timing::off);
    is_copy_current_ = true;
  } else if (copied_ && copied_->is_reached()) {
    copied_.reset();
  } else if (copied_) {
    stream.wait_for(*copied_);
  }
  return textures_->object_for(sampler);
}

}  // namespace koine::detail
