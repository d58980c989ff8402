#include <koine/image.hpp>
#include <koine/queue.hpp>

#include "runtime/base/internals.hpp"
#include "runtime/memory/image_state.hpp"
#include "runtime/queue/queue_state.hpp"

namespace koine {

using detail::ImageState;
using detail::state_of;

Image::Image(const Queue& queue, const ImageInfo& info)
    : state_{ImageState::make(state_of(queue).device(), info, &state_of(queue).timeline())} {}

Image::Image(const Buffer<std::byte>& buffer, const ImageInfo& info, Size row_pitch)
    : state_{ImageState::view(slice_of(buffer), info, row_pitch)} {}

Image Image::holding(const Queue& queue, const ImageInfo& info, std::span<const std::byte> pixels) {
  // Like a buffer, it has its first contents on return, which is no part of a capture.
  const Queue writer = state_of(queue).capture() != nullptr ? Queue{queue.device()} : queue;
  Image image{writer, info};
  writer.write(image, pixels);
  return image;
}

const ImageInfo& Image::info() const { return detail::image_state_of(*this).info(); }

Device Image::device() const { return state_->slice().device(); }

}  // namespace koine
