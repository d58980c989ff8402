#pragma once

#include <atomic>
#include <koine/image.hpp>
#include <mutex>
#include <optional>

#include "module/image.hpp"
#include "runtime/backend/backend.hpp"
#include "runtime/memory/resource.hpp"
#include "runtime/timeline/timeline.hpp"

namespace koine::detail {

/// The buffer holds the pixels. Linear filtering reads a copy, which is made again when they have
/// changed, unless the image `filters_in_place`.
class ImageState final : public Resource {
 public:
  /// Both check `info`. `own` is as for an `Allocation`.
  static std::shared_ptr<ImageState> make(DeviceState& device, const ImageInfo& info,
                                          const Timeline* own);
  static std::shared_ptr<ImageState> view(const Slice& slice, ImageInfo info,
                                          std::uint64_t row_pitch);

  ImageState(Slice slice, const ImageInfo& info, const module::ImageShape& shape)
      : Resource{std::move(slice)}, info_{info}, shape_{shape} {}
  ~ImageState() override;

  const ImageInfo& info() const { return info_; }
  const module::ImageShape& shape() const { return has_point_texture_ ? textured_shape_ : shape_; }
  /// Gives the shape a `point_texture` if that would be faster, and tells whether it has one.
  bool offer_point_texture();
  /// Linear reads go through a texture, where the device has those.
  bool suits_textures() const;

  /// Call these two as the work that they speak of goes to the driver.
  void note_written();
  /// A texture that later work on `stream` can read with these sampler flags, or 0.
  std::uint64_t texture_for(backend::Stream& stream, std::uint32_t flags);

 private:
  /// Null if there are none. The mutex is held.
  backend::Textures* textures_in_place();

  ImageInfo info_;
  module::ImageShape shape_;
  module::ImageShape textured_shape_{};
  std::once_flag offered_;
  std::atomic<bool> has_point_texture_ = false;

  std::mutex mutex_;
  bool has_asked_for_textures_ = false;
  std::shared_ptr<backend::Textures> textures_;
  std::optional<std::shared_ptr<backend::Textures>> textures_in_place_;  ///< Unset until asked for.
  bool is_copy_current_ = false;
  std::unique_ptr<backend::Marker> copied_;  ///< Null once it is known to be reached.
};

inline ImageState& image_state_of(const Image& image) {
  return static_cast<ImageState&>(*resource_of(image));
}

/// As OpenCL C spells it.
const char* name_of(ImageKind kind);

}  // namespace koine::detail
