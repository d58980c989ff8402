#include "tensor.hpp"

#include <nanobind/ndarray.h>

#include <bit>
#include <map>

#include "support/formatted.hpp"

namespace koine::python {
namespace {

using DlTensor = nb::dlpack::dltensor;

/// DLPack's `DLManagedTensorVersioned`, of major version 1.
struct VersionedTensor {
  static constexpr std::uint64_t read_only = 1;
  static constexpr std::uint64_t copied = 2;

  std::uint32_t major;
  std::uint32_t minor;
  void* context;
  void (*deleter)(VersionedTensor*);
  std::uint64_t flags;
  DlTensor tensor;
};

/// DLPack's `DLPackExchangeAPI`, which spares a launch some microseconds of Python for each tensor.
struct ExchangeApi {
  std::uint32_t major;
  std::uint32_t minor;
  const ExchangeApi* earlier;
  std::array<void (*)(), 3> unused;
  int (*describe)(PyObject* array, DlTensor* tensor);
  int (*current_stream)(Place::Kind kind, std::int32_t ordinal, native::Handle* stream);
};

/// Null if the type has none.
const ExchangeApi* exchange_api_of(nb::handle type) {
  static std::map<PyObject*, const ExchangeApi*> known;
  if (const auto found = known.find(type.ptr()); found != known.end()) return found->second;
  const nb::object capsule = nb::getattr(type, "__dlpack_c_exchange_api__", nb::none());
  constexpr const char* name = "dlpack_exchange_api";
  const auto* api = PyCapsule_IsValid(capsule.ptr(), name) != 0
                        ? static_cast<const ExchangeApi*>(PyCapsule_GetPointer(capsule.ptr(), name))
                        : nullptr;
  while (api != nullptr && api->major != 1) api = api->earlier;
  if (api != nullptr && api->describe == nullptr) api = nullptr;
  // The reference keeps another type from getting its address.
  return known[type.inc_ref().ptr()] = api;
}

nb::handle dtype_of(nb::dlpack::dtype type) {
  static const nb::handle convert = imported("koine._dtypes", "dtype_of_dlpack");
  static std::map<std::uint32_t, nb::handle> known;
  const auto key = std::bit_cast<std::uint32_t>(type);
  if (const auto found = known.find(key); found != known.end()) return found->second;
  return known[key] = convert(type.code, type.bits, type.lanes).release();
}

Place place_of(const DlTensor& tensor) {
  using enum Place::Kind;
  const Place::Kind kind{tensor.device.device_type};
  if (kind == cpu || kind == cuda_pinned || kind == rocm_pinned) return {};
  return {kind == cuda_managed ? cuda : kind, tensor.device.device_id};
}

Tensor from_dlpack(const DlTensor& tensor, nb::object owner, std::vector<std::int64_t>* shape) {
  if (shape != nullptr) shape->assign(tensor.shape, tensor.shape + tensor.ndim);
  std::int64_t count = 1;
  bool has_gaps = false;
  for (int i = tensor.ndim - 1; i >= 0; count *= tensor.shape[i--])
    has_gaps |= tensor.strides != nullptr && tensor.shape[i] != 1 && tensor.strides[i] != count;
  if (tensor.data == nullptr && count != 0)
    throw Error{Error::Reason::argument_value, "the array has a shape, but no memory"};
  return {.owner = std::move(owner),
          .dtype = nb::borrow(dtype_of(tensor.dtype)),
          .start = static_cast<std::byte*>(tensor.data) + tensor.byte_offset,
          .size = static_cast<std::uint64_t>(count) * tensor.dtype.bits / 8 * tensor.dtype.lanes,
          .is_contiguous = !has_gaps || count == 0,
          .place = place_of(tensor)};
}

/// Nothing if the array is better left to `__dlpack__`, which also has the clearer refusals.
std::optional<Tensor> from_exchange_api(const ExchangeApi& api, nb::handle array,
                                        std::vector<std::int64_t>* shape) {
  DlTensor described;
  if (api.describe(array.ptr(), &described) != 0) return PyErr_Clear(), std::nullopt;
  // PyTorch may have left its conjugation for later.
  if (described.dtype.code == static_cast<int>(nb::dlpack::dtype_code::Complex))
    return std::nullopt;
  Tensor tensor = from_dlpack(described, nb::borrow(array), shape);
  const auto [kind, ordinal] = tensor.place;
  if (kind != Place::Kind::cpu && api.current_stream(kind, ordinal, &tensor.stream.handle) != 0)
    throw nb::python_error{};
  return tensor;
}

/// The capsule is never consumed, so it goes on owning its tensor.
Tensor from_capsule(nb::handle array, std::vector<std::int64_t>* shape) {
  static const nb::handle export_array = imported("koine._dlpack", "export");
  const nb::object exported = export_array(array);
  const nb::object capsule = exported[0];
  const nb::object stream = exported[1];
  const nb::object owner = stream.is_none() ? capsule : nb::borrow(array);
  Tensor tensor;
  if (constexpr const char* name = "dltensor_versioned"; PyCapsule_IsValid(capsule.ptr(), name)) {
    const auto& versioned =
        *static_cast<VersionedTensor*>(PyCapsule_GetPointer(capsule.ptr(), name));
    if (versioned.major != 1) {
      throw Error{Error::Reason::argument_type,
                  formatted("the array is of DLPack {}, and Koine reads 0 and 1", versioned.major)};
    }
    const bool is_copy = (versioned.flags & VersionedTensor::copied) != 0;
    tensor = from_dlpack(versioned.tensor, is_copy ? capsule : owner, shape);
    tensor.is_read_only = is_copy || (versioned.flags & VersionedTensor::read_only) != 0;
  } else {
    const auto* plain = static_cast<DlTensor*>(PyCapsule_GetPointer(capsule.ptr(), "dltensor"));
    if (plain == nullptr) throw nb::python_error{};
    tensor = from_dlpack(*plain, owner, shape);
  }
  tensor.stream.is_known = !stream.is_none();
  if (tensor.stream.is_known)
    tensor.stream = {native::Handle{nb::cast<std::uintptr_t>(stream)}, exported[2]};
  return tensor;
}

Tensor from_numpy(nb::handle array, std::vector<std::int64_t>* shape) {
  Py_buffer view;
  if (PyObject_GetBuffer(array.ptr(), &view, PyBUF_STRIDES) != 0) throw nb::python_error{};
  const std::unique_ptr<Py_buffer, void (*)(Py_buffer*)> releaser{&view, PyBuffer_Release};
  if (shape != nullptr) shape->assign(view.shape, view.shape + view.ndim);
  return {.owner = nb::borrow(array),
          .dtype = array.attr("dtype"),
          .start = static_cast<std::byte*>(view.buf),
          .size = static_cast<std::uint64_t>(view.len),
          .is_contiguous = PyBuffer_IsContiguous(&view, 'C') != 0,
          .is_read_only = view.readonly != 0};
}

}  // namespace

Place Place::of(const Device& device) {
  const DeviceInfo& info = device.info();
  if (info.backend == "cuda") return {Kind::cuda, native::ordinal_of(device)};
  if (info.backend == "hip") return {Kind::rocm, native::ordinal_of(device)};
  if (info.type == DeviceInfo::Type::cpu) return {};
  return {Kind::opencl, static_cast<std::int32_t>(info.index)};
}

std::string Place::name() const {
  if (kind == Kind::cuda) return formatted("CUDA's device {}", ordinal);
  if (kind == Kind::rocm) return formatted("HIP's device {}", ordinal);
  return formatted("device {} of DLPack's type {}", ordinal, static_cast<int>(kind));
}

Tensor read_tensor(nb::handle array, std::vector<std::int64_t>* shape) {
  static const nb::handle ndarray = imported("numpy", "ndarray");
  static const nb::handle view_buffer = imported("koine._dlpack", "view_buffer");
  if (nb::isinstance(array, ndarray)) return from_numpy(array, shape);
  if (const ExchangeApi* api = exchange_api_of(array.type())) {
    if (auto tensor = from_exchange_api(*api, array, shape)) return std::move(*tensor);
  }
  if (nb::hasattr(array, "__dlpack__")) return from_capsule(array, shape);
  if (PyObject_CheckBuffer(array.ptr()) != 0) return from_numpy(view_buffer(array), shape);
  throw Error{Error::Reason::argument_type,
              formatted("it was given a {}, which is no array; pass one that has DLPack or the "
                        "buffer protocol, such as np.array(values, dtype)",
                        type_name_of(array))};
}

}  // namespace koine::python
