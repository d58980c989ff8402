#include "textures.hpp"

namespace koine::backend::cuda {
namespace {

CUarray_format array_format_for(Scalar number) {
  switch (number) {
    case Scalar::i8: return CU_AD_FORMAT_SIGNED_INT8;
    case Scalar::u8: return CU_AD_FORMAT_UNSIGNED_INT8;
    case Scalar::i16: return CU_AD_FORMAT_SIGNED_INT16;
    case Scalar::u16: return CU_AD_FORMAT_UNSIGNED_INT16;
    case Scalar::f16: return CU_AD_FORMAT_HALF;
    default: return CU_AD_FORMAT_FLOAT;
  }
}

CUaddress_mode address_mode_for(Sampler::Addressing addressing) {
  switch (addressing) {
    case Sampler::Addressing::clamp: return CU_TR_ADDRESS_MODE_BORDER;
    case Sampler::Addressing::repeat: return CU_TR_ADDRESS_MODE_WRAP;
    case Sampler::Addressing::mirrored_repeat: return CU_TR_ADDRESS_MODE_MIRROR;
    default: return CU_TR_ADDRESS_MODE_CLAMP;
  }
}

}  // namespace

std::unique_ptr<TextureArray> TextureArray::make(const Api& api, const ImageInfo& info) {
  if (!api.create_array || !api.create_texture) return nullptr;
  const CUDA_ARRAY3D_DESCRIPTOR description{
      .Width = info.width,
      .Height = info.height,
      .Depth = info.kind == ImageKind::image_3d ? std::size_t{info.depth} : 0,
      .Format = array_format_for(info.format.number_type()),
      .NumChannels = info.format.numbers_per_pixel()};
  CUDA_RESOURCE_DESC resource{.resType = CU_RESOURCE_TYPE_ARRAY};
  if (api.create_array(&resource.res.array.hArray, &description) != CUDA_SUCCESS) return nullptr;
  return std::make_unique<TextureArray>(api, info, resource);
}

std::unique_ptr<TextureArray> TextureArray::make(const Api& api, const ImageInfo& info,
                                                 CUdeviceptr pixels, std::uint32_t row_pitch) {
  // The limits of every GPU from sm_60 on.
  if (!api.create_texture || pixels % 512 != 0 || row_pitch % 32 != 0 || row_pitch >= 1 << 20 ||
      std::max(info.width, info.height) > 65000)
    return nullptr;
  CUDA_RESOURCE_DESC resource{.resType = CU_RESOURCE_TYPE_PITCH2D};
  resource.res.pitch2D = {pixels,
                          array_format_for(info.format.number_type()),
                          info.format.numbers_per_pixel(),
                          info.width,
                          info.height,
                          row_pitch};
  auto textures = std::make_unique<TextureArray>(api, info, resource);
  try {
    textures->object_for({});
  } catch (const Error&) {
    return nullptr;  // Software can always read the image.
  }
  return textures;
}

TextureArray::~TextureArray() {
  for (const auto& [sampler, object] : objects_) api_.destroy_texture(object);
  if (resource_.resType == CU_RESOURCE_TYPE_ARRAY) api_.destroy_array(resource_.res.array.hArray);
}

void TextureArray::copy_from(CUstream stream, CUdeviceptr pixels) {
  const std::size_t row_size = info_.width * info_.format.pixel_size();
  const CUDA_MEMCPY3D box{.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                          .srcDevice = pixels,
                          .srcPitch = row_size,
                          .srcHeight = info_.height,
                          .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                          .dstArray = resource_.res.array.hArray,
                          .WidthInBytes = row_size,
                          .Height = info_.height,
                          .Depth = info_.depth};
  api_.call("copy an image to its texture", api_.copy_3d, &box, stream);
}

std::uint64_t TextureArray::object_for(const Sampler& sampler) {
  const std::tuple key{sampler.is_normalized, sampler.addressing, sampler.filter};
  if (const auto known = objects_.find(key); known != objects_.end()) return known->second;
  const CUaddress_mode mode = address_mode_for(sampler.addressing);
  const CUDA_TEXTURE_DESC texture{
      .addressMode = {mode, mode, mode},
      .filterMode = sampler.filter == Sampler::Filter::linear ? CU_TR_FILTER_MODE_LINEAR
                                                              : CU_TR_FILTER_MODE_POINT,
      .flags = sampler.is_normalized ? CU_TRSF_NORMALIZED_COORDINATES : 0U};
  CUtexObject object = 0;
  api_.call("make a texture", api_.create_texture, &object, &resource_, &texture, nullptr);
  return objects_[key] = object;
}

}  // namespace koine::backend::cuda
