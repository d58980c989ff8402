// Making and describing images. Each is a view of bytes, so that it moves and maps as buffers do.

#include "memory.hpp"
#include "support/switches.hpp"

namespace koine::icd {
namespace {

struct ImageType {
  cl_mem_object_type type;
  ImageKind kind;
  std::optional<ImageKind> depth_kind;
  int dimensions;
  bool is_array;

  bool has_slices() const { return is_array || dimensions == 3; }
};

const ImageType& image_type(cl_mem_object_type type, cl_int otherwise) {
  using enum ImageKind;
  static constexpr std::array<ImageType, 6> types{{
      {CL_MEM_OBJECT_IMAGE1D, image_1d, {}, 1, false},
      {CL_MEM_OBJECT_IMAGE1D_BUFFER, image_1d_buffer, {}, 1, false},
      {CL_MEM_OBJECT_IMAGE1D_ARRAY, image_1d_array, {}, 1, true},
      {CL_MEM_OBJECT_IMAGE2D, image_2d, image_2d_depth, 2, false},
      {CL_MEM_OBJECT_IMAGE2D_ARRAY, image_2d_array, image_2d_array_depth, 2, true},
      {CL_MEM_OBJECT_IMAGE3D, image_3d, {}, 3, false},
  }};
  const auto found = std::ranges::find(types, type, &ImageType::type);
  require(found != types.end(), otherwise);
  return *found;
}

ImageFormat format_of(const cl_image_format& format) {
  return {static_cast<ImageFormat::Order>(format.image_channel_order),
          static_cast<ImageFormat::Channel>(format.image_channel_data_type)};
}

/// Whether OpenCL has such a format at all.
bool is_well_formed(const cl_image_format& format) {
  const auto [order, channel] = format;
  if (order < CL_R || order > CL_ABGR || channel < CL_SNORM_INT8 ||
      channel > CL_UNORM_INT_101010_2) {
    return false;
  }
  if (channel == CL_UNORM_INT_101010_2) return order == CL_RGBA;
  const bool is_packed = channel >= CL_UNORM_SHORT_565 && channel <= CL_UNORM_INT_101010;
  return is_packed == (order == CL_RGB || order == CL_RGBx);
}

bool is_supported(const cl_image_format& format, const ImageType& type) {
  return format_of(format).is_supported() &&
         (format.image_channel_order != CL_DEPTH || type.depth_kind);
}

ImageInfo image_info(const Context& context, const cl_image_format& format,
                     const cl_image_desc& description, const ImageType& type) {
  const std::size_t width = description.image_width;
  const std::size_t height = type.dimensions > 1 ? description.image_height : 1;
  const std::size_t depth = type.is_array          ? description.image_array_size
                            : type.dimensions == 3 ? description.image_depth
                                                   : 1;
  require(std::min({width, height, depth}) > 0, CL_INVALID_IMAGE_DESCRIPTOR);
  std::size_t most = type.dimensions == 3 ? limits::image_3d_size : limits::image_2d_size;
  for (std::size_t i = 0; i < context.devices().size(); ++i) {
    if (type.kind != ImageKind::image_1d_buffer) break;
    most = std::max(most, context.device(i).image_buffer_size());
  }
  require(std::max(width, height) <= most && depth <= (type.is_array ? limits::image_layers : most),
          CL_INVALID_IMAGE_SIZE);
  require(is_supported(format, type), CL_IMAGE_FORMAT_NOT_SUPPORTED);
  static const bool is_exact = is_switched_on("KOINE_EXACT_IMAGES", false);
  return {format.image_channel_order == CL_DEPTH ? *type.depth_kind : type.kind,
          format_of(format),
          width,
          height,
          depth,
          is_exact,
          !is_exact};
}

/// As the program's pixels lie. Each layer of a one-dimensional array is a row.
ImageLayout given_layout(const ImageInfo& info, const cl_image_desc& description,
                         const ImageType& type) {
  const std::size_t pixel = info.format.pixel_size();
  const std::size_t row =
      description.image_row_pitch != 0 ? description.image_row_pitch : info.width * pixel;
  require(row >= info.width * pixel && row % pixel == 0, CL_INVALID_IMAGE_DESCRIPTOR);
  require(row <= INT32_MAX, CL_INVALID_IMAGE_SIZE);
  const std::size_t slice = type.has_slices() && description.image_slice_pitch != 0
                                ? description.image_slice_pitch
                                : row * info.height;
  require(slice >= row * info.height && slice % row == 0, CL_INVALID_IMAGE_DESCRIPTOR);
  return {info, row, slice};
}

/// The same pixels with another order's meaning.
bool may_view(const ImageFormat& view, const ImageFormat& whole) {
  const auto plain = [](ImageFormat::Order order) {
    using enum ImageFormat::Order;
    return order == srgba ? rgba : order == sbgra ? bgra : order == depth ? r : order;
  };
  return view.channel == whole.channel && plain(view.order) == plain(whole.order);
}

std::shared_ptr<Memory> make_view(Context& context, cl_mem_flags flags, ImageLayout layout,
                                  const cl_image_desc& description) {
  const cl_mem_object_type type = description.image_type;
  Memory& whole = checked(description.mem_object, CL_INVALID_IMAGE_DESCRIPTOR);
  require(whole.context.get() == &context &&
              (type == CL_MEM_OBJECT_IMAGE1D_BUFFER || type == CL_MEM_OBJECT_IMAGE2D) &&
              (whole.type == CL_MEM_OBJECT_BUFFER ||
               (whole.type == type && type == CL_MEM_OBJECT_IMAGE2D)),
          CL_INVALID_IMAGE_DESCRIPTOR);
  if (whole.image) {
    const ImageInfo& info = whole.image->info;
    require(may_view(layout.info.format, info.format) && layout.info.width == info.width &&
                layout.info.height == info.height &&
                (description.image_row_pitch == 0 || layout.row_pitch == whole.image->row_pitch),
            CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    layout = {layout.info, whole.image->row_pitch, whole.image->host_slice_pitch};
  }
  require(layout.slice_pitch() <= whole.size, CL_INVALID_IMAGE_DESCRIPTOR);
  const auto image =
      Memory::make(context, type, inherited_flags(flags, whole), layout.slice_pitch());
  image->view(whole, 0);
  image->image = layout;
  return image;
}

std::shared_ptr<Memory> make_own(Context& context, cl_mem_flags flags, const ImageLayout& given,
                                 cl_mem_object_type type, std::byte* pixels) {
  const ImageInfo& info = given.info;
  const Triple size{info.width * info.format.pixel_size(), info.height, info.depth};
  const bool is_own = (flags & CL_MEM_USE_HOST_PTR) != 0;
  const ImageLayout layout = is_own ? given : ImageLayout{info, size[0], size[0] * size[1]};
  const std::size_t bytes = layout.slice_pitch() * info.depth;
  require(bytes <= context.max_buffer_size(), CL_MEM_OBJECT_ALLOCATION_FAILURE);
  const auto image = Memory::make(context, type, flags, bytes);
  image->image = layout;
  image->storage = std::make_shared<Storage>(context, bytes, is_own ? pixels : nullptr,
                                             image->has(CL_MEM_ALLOC_HOST_PTR));
  const bool may_share = is_own && layout.host_slice_pitch == layout.slice_pitch();
  if (pixels != nullptr && !(may_share && image->storage->share_with_device())) {
    const Place source{0, given.row_pitch, given.host_slice_pitch};
    image->storage->initialize(
        {pixels, end_of(size, source)},
        box_between(size, source, {0, layout.row_pitch, layout.slice_pitch()}));
  }
  return image;
}

cl_mem create_image_with_properties(cl_context handle, const cl_mem_properties* list,
                                    cl_mem_flags flags, const cl_image_format* format,
                                    const cl_image_desc* description, void* pixels) {
  Context& context = checked(handle);
  const Properties<cl_mem_properties> properties{list, {}, CL_INVALID_PROPERTY};
  check_flags(flags & ~cl_mem_flags{CL_MEM_KERNEL_READ_AND_WRITE});
  require(format != nullptr && is_well_formed(*format), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  require(
      description != nullptr && description->num_mip_levels == 0 && description->num_samples == 0,
      CL_INVALID_IMAGE_DESCRIPTOR);
  const ImageType& type = image_type(description->image_type, CL_INVALID_IMAGE_DESCRIPTOR);
  const ImageInfo info = image_info(context, *format, *description, type);
  const ImageLayout layout = given_layout(info, *description, type);

  std::shared_ptr<Memory> image;
  if (description->mem_object != nullptr || type.kind == ImageKind::image_1d_buffer) {
    image = make_view(context, flags & ~cl_mem_flags{CL_MEM_KERNEL_READ_AND_WRITE}, layout,
                      *description);
    require(pixels == nullptr, CL_INVALID_HOST_PTR);
  } else {
    check_host_pointer(flags, pixels);
    require(pixels != nullptr || (description->image_row_pitch == 0 &&
                                  (!type.has_slices() || description->image_slice_pitch == 0)),
            CL_INVALID_IMAGE_DESCRIPTOR);
    image = make_own(context, flags, layout, type.type, static_cast<std::byte*>(pixels));
  }
  image->properties = properties;
  return image->retain();
}

cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                    const cl_image_desc* description, void* pixels) {
  return create_image_with_properties(context, nullptr, flags, format, description, pixels);
}

/// The functions of OpenCL 1.1 have another status for a wrong size or pitch.
cl_mem create_old_image(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                        const cl_image_desc& description, void* pixels) {
  try {
    return create_image(context, flags, format, &description, pixels);
  } catch (Refusal& refusal) {
    if (refusal.status == CL_INVALID_IMAGE_DESCRIPTOR) refusal.status = CL_INVALID_IMAGE_SIZE;
    throw;
  }
}

cl_mem create_image_2d(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                       std::size_t width, std::size_t height, std::size_t row_pitch, void* pixels) {
  return create_old_image(context, flags, format,
                          {CL_MEM_OBJECT_IMAGE2D, width, height, 1, 0, row_pitch}, pixels);
}

cl_mem create_image_3d(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                       std::size_t width, std::size_t height, std::size_t depth,
                       std::size_t row_pitch, std::size_t slice_pitch, void* pixels) {
  checked(context);
  require(depth > 1, CL_INVALID_IMAGE_SIZE);
  return create_old_image(context, flags, format,
                          {CL_MEM_OBJECT_IMAGE3D, width, height, depth, 0, row_pitch, slice_pitch},
                          pixels);
}

void get_image_formats(cl_context context, cl_mem_flags flags, cl_mem_object_type object_type,
                       cl_uint capacity, cl_image_format* target, cl_uint* count) {
  checked(context);
  check_flags(flags & ~cl_mem_flags{CL_MEM_KERNEL_READ_AND_WRITE});
  const ImageType& type = image_type(object_type, CL_INVALID_VALUE);
  require(capacity > 0 || target == nullptr, CL_INVALID_VALUE);
  std::vector<cl_image_format> formats;
  for (cl_channel_order order = CL_R; order <= CL_ABGR; ++order) {
    for (cl_channel_type channel = CL_SNORM_INT8; channel <= CL_FLOAT; ++channel) {
      if (is_supported({order, channel}, type)) formats.push_back({order, channel});
    }
  }
  hand_over(formats, capacity, target, count);
}

void get_image_info(Reply reply, cl_mem handle, cl_image_info name) {
  const Memory& memory = checked(handle);
  const ImageType& type = image_type(memory.type, CL_INVALID_MEM_OBJECT);
  const ImageInfo& info = memory.image->info;
  const auto size_if = [&](bool applies, std::size_t size) {
    reply.value<std::size_t>(applies ? size : 0);
  };
  switch (name) {
    case CL_IMAGE_FORMAT:
      return reply.value<cl_image_format>({static_cast<cl_channel_order>(info.format.order),
                                           static_cast<cl_channel_type>(info.format.channel)});
    case CL_IMAGE_ELEMENT_SIZE: return reply.value<std::size_t>(info.format.pixel_size());
    case CL_IMAGE_ROW_PITCH: return reply.value<std::size_t>(memory.image->row_pitch);
    case CL_IMAGE_SLICE_PITCH: return size_if(type.has_slices(), memory.image->host_slice_pitch);
    case CL_IMAGE_WIDTH: return reply.value<std::size_t>(info.width);
    case CL_IMAGE_HEIGHT: return size_if(type.dimensions > 1, info.height);
    case CL_IMAGE_DEPTH: return size_if(type.dimensions == 3, info.depth);
    case CL_IMAGE_ARRAY_SIZE: return size_if(type.is_array, info.depth);
    case CL_IMAGE_BUFFER: return reply.value<cl_mem>(memory.parent.get());
    case CL_IMAGE_NUM_MIP_LEVELS:
    case CL_IMAGE_NUM_SAMPLES: return reply.value<cl_uint>(0);
    default: throw Refusal{CL_INVALID_VALUE};
  }
}

}  // namespace

void add_image_entries(cl_icd_dispatch& table) {
  table.clCreateImage = entry<create_image>;
  table.clCreateImageWithProperties = entry<create_image_with_properties>;
  table.clCreateImage2D = entry<create_image_2d>;
  table.clCreateImage3D = entry<create_image_3d>;
  table.clGetSupportedImageFormats = entry<get_image_formats>;
  table.clGetImageInfo = entry<get_image_info>;
}

}  // namespace koine::icd
