#pragma once

#include <map>

#include "api.hpp"

namespace koine::backend::cuda {

/// A CUDA array and its texture objects. The device's context is current in every call.
class TextureArray {
 public:
  /// Null if the driver has no textures, or no room for this one.
  static std::unique_ptr<TextureArray> make(const Api& api, const ImageInfo& info);
  TextureArray(const Api& api, const ImageInfo& info, CUarray array)
      : api_{api}, info_{info}, array_{array} {}
  TextureArray(const TextureArray&) = delete;
  ~TextureArray();

  void copy_from(CUstream stream, CUdeviceptr pixels);
  std::uint64_t object_for(const Sampler& sampler);

 private:
  const Api& api_;
  ImageInfo info_;
  CUarray array_;
  std::map<std::pair<bool, Sampler::Addressing>, CUtexObject> objects_;
};

}  // namespace koine::backend::cuda
