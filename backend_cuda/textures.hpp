#pragma once

#include <map>
#include <tuple>

#include "api.hpp"

namespace koine::backend::cuda {

/// The texture objects of a CUDA array that this owns, or of pixels in a buffer. The device's
/// context is current in every call.
class TextureArray {
 public:
  /// Null if the driver has no textures, or no room for this one.
  static std::unique_ptr<TextureArray> make(const Api& api, const ImageInfo& info);
  static std::unique_ptr<TextureArray> make(const Api& api, const ImageInfo& info,
                                            CUdeviceptr pixels, std::uint32_t row_pitch);
  TextureArray(const Api& api, const ImageInfo& info, const CUDA_RESOURCE_DESC& resource)
      : api_{api}, info_{info}, resource_{resource} {}
  TextureArray(const TextureArray&) = delete;
  ~TextureArray();

  void copy_from(CUstream stream, CUdeviceptr pixels);
  std::uint64_t object_for(const Sampler& sampler);

 private:
  const Api& api_;
  ImageInfo info_;
  CUDA_RESOURCE_DESC resource_;
  std::map<std::tuple<bool, Sampler::Addressing, Sampler::Filter>, CUtexObject> objects_;
};

}  // namespace koine::backend::cuda
