#include "runtime/command/binding.hpp"

#include <koine/bfloat16.hpp>

#include "module/report.hpp"
#include "runtime/base/internals.hpp"
#include "runtime/command/struct_members.hpp"
#include "runtime/memory/device_state.hpp"
#include "runtime/memory/image_state.hpp"
#include "runtime/memory/pipe_state.hpp"
#include "runtime/program/program_state.hpp"
#include "support/header_types.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

namespace koine::detail {
namespace {

using ViewKind = ArgumentView::Kind;

std::string declaration_of(const Parameter& parameter) {
  const char* space = "";
  if (parameter.kind == Parameter::Kind::global_pointer) space = "global ";
  if (parameter.kind == Parameter::Kind::constant_pointer) space = "constant ";
  if (parameter.kind == Parameter::Kind::local_pointer) space = "local ";
  return formatted("{}{} {}", space, parameter.spelling, parameter.name);
}

std::string description_of(const ArgumentView& view) {
  switch (view.kind) {
    case ViewKind::value:
      return view.type.kind == Type::Kind::opaque ? formatted("a value of {} bytes", view.size)
                                                  : "a value of type " + host_type_name(view.type);
    case ViewKind::buffer: return "a buffer of " + host_type_name(view.type);
    case ViewKind::local: return "local memory of " + host_type_name(view.type);
    case ViewKind::image:
      return formatted("an {}",
                       detail::name_of(static_cast<ImageState&>(**view.resource).info().kind));
    case ViewKind::pipe: return "a pipe of " + host_type_name(view.type);
    case ViewKind::sampler: return "a sampler";
    case ViewKind::queue: return "a device queue";
    case ViewKind::address: break;
  }
  return view.bytes == nullptr ? "a null pointer" : "a pointer to " + host_type_name(view.type);
}

/// Whether memory that the host calls `given` may be read by a kernel as `wanted`.
bool elements_suit(const HostType& given, const Type& wanted) {
  using enum Type::Kind;
  if (given.kind == opaque || wanted.kind == opaque) return true;
  if (given.kind == number && wanted.kind == number) {
    if (wanted.scalar == Scalar::boolean) return given.size == 1;
    return given.scalar == wanted.scalar &&
           (given.lanes == 1 || wanted.lanes == 1 || given.size == wanted.size);
  }
  if (given.kind == number) return given.lanes == 2 && complex_part(wanted) == given.scalar;
  // A struct can stand for a vector, as `std::complex<float>` does for `float2`.
  const bool same_kind = given.kind == wanted.kind || (given.kind == record && wanted.lanes > 1);
  return same_kind && given.size == wanted.size;
}

/// Checks one argument.
class Binder {
 public:
  Binder(const KernelState& kernel, std::size_t index, const ArgumentView& view)
      : kernel_{kernel},
        index_{index},
        parameter_{kernel.signature().parameters[index]},
        wanted_{parameter_.type},
        view_{view} {}

  void store_value(std::byte* target) const {
    if (view_.kind != ViewKind::value) refuse_type();
    const HostType& given = view_.type;
    if (given.kind == Type::Kind::number && wanted_.kind == Type::Kind::number) {
      if (given.lanes != wanted_.lanes) refuse_type();
      if (given.scalar != wanted_.scalar) {
        convert_lanes(target);
        return;
      }
    } else if (given.kind == Type::Kind::number && given.lanes == 1 && is_bfloat16(wanted_)) {
      return convert_to_bfloat16(target);
    } else if (view_.size != wanted_.size || !elements_suit(given, wanted_)) {
      refuse_type(formatted("; {} has {} bytes", wanted_.name, wanted_.size));
    }
    check_members();
    std::copy_n(view_.bytes, wanted_.size, target);
  }

  Binding::Bound local_memory() const {
    if (view_.kind != ViewKind::local) refuse_type("; pass koine::Local<T>{count}");
    check_elements();
    return {.kind = ViewKind::local, .word = view_.size, .size = view_.size};
  }

  Binding::Bound pointer() const {
    if (view_.kind != ViewKind::buffer && view_.kind != ViewKind::address) refuse_type();
    check_elements();
    DeviceState& device = kernel_.program().device();
    if (view_.kind == ViewKind::address && view_.bytes != nullptr) {
      if (view_.is_of_peer ? !device.info().reaches_peers
                           : !device.shared_heap().contains(view_.bytes)) {
        refuse(Reason::wrong_device,
               formatted("the pointer is not into shared memory of {}; copy the data to a "
                         "koine::Buffer, or keep it in a koine::SharedBuffer",
                         device.description()));
      }
      const auto address = reinterpret_cast<std::uintptr_t>(view_.bytes);
      check_alignment(address);
      return {.kind = ViewKind::address,
              .word = address,
              .resource = view_.resource != nullptr ? view_.resource->get() : nullptr,
              .size = view_.size != 0 ? view_.size : module::unknown_size};
    }
    if (view_.slice == nullptr || !view_.slice->allocation) return {ViewKind::buffer};
    check_alignment(view_.slice->offset);
    return memory_of(*view_.slice, nullptr);
  }

  Binding::Bound image() const {
    if (view_.kind != ViewKind::image) refuse_type();
    auto& image = static_cast<ImageState&>(**view_.resource);
    if (image.info().kind != parameter_.image_kind) refuse_type();
    return memory_of(image.slice(), &image);
  }

  Binding::Bound pipe() const {
    if (view_.kind != ViewKind::pipe) refuse_type();
    auto& pipe = static_cast<PipeState&>(**view_.resource);
    if (pipe.packet_size() != wanted_.size || !elements_suit(view_.type, wanted_)) {
      refuse_type(formatted(", with packets of {} bytes; {} has {}", pipe.packet_size(),
                            wanted_.name, wanted_.size));
    }
    check_members();
    return memory_of(pipe.slice(), &pipe);
  }

  Binding::Bound sampler() const {
    if (view_.kind != ViewKind::sampler) refuse_type();
    const bool repeats = (view_.size & 0xE) >= static_cast<unsigned>(Sampler::Addressing::repeat);
    if (repeats && (view_.size & 1) == 0)
      refuse(Reason::argument_value, "repeating needs normalised coordinates");
    return {ViewKind::sampler, nullptr, view_.size};
  }

  Binding::Bound queue() const {
    if (view_.kind != ViewKind::queue) refuse_type("; pass koine::DeviceQueue{}");
    return {ViewKind::queue};
  }

 private:
  Binding::Bound memory_of(const Slice& slice, Resource* resource) const {
    const DeviceState& owner = slice.allocation->device();
    if (&owner != &kernel_.program().device()) refuse_device(owner);
    return {view_.kind, slice.allocation.get(), slice.offset, resource, slice.size};
  }

  /// Out of line, since the message would keep a launch's checks from being inlined.
  [[noreturn, gnu::noinline]] void refuse_device(const DeviceState& owner) const {
    refuse(Reason::wrong_device,
           formatted("it belongs to another device, {}, not to {}; Queue::copy moves data",
                     owner.description(), kernel_.program().device().description()));
  }

  [[noreturn]] void refuse(Reason reason, const std::string& why) const {
    fail(reason, "cannot launch '{}': parameter {}, '{}' ({}): {}", kernel_.signature().name,
         index_ + 1, parameter_.name, declaration_of(parameter_), why);
  }

  [[noreturn]] void refuse_type(const std::string& advice = "") const {
    refuse(Reason::argument_type, "it was given " + description_of(view_) + advice);
  }

  void check_elements() const {
    if (elements_suit(view_.type, wanted_)) return check_members();
    std::string advice = formatted("; {} has {} bytes", wanted_.name, wanted_.size);
    if (view_.kind == ViewKind::buffer) advice += ", and as<T>() views a buffer as another type";
    refuse_type(advice);
  }

  void check_members() const {
    if (view_.type.members != nullptr && wanted_.kind != Type::Kind::opaque) compare_members();
  }

  /// A thread remembers which structs have passed, so that a loop of launches compares them once.
  [[gnu::noinline]] void compare_members() const {
    using Passed = std::tuple<std::uint64_t, std::size_t, const HostMembers*>;
    thread_local std::array<Passed, 127> passed{};
    const Passed key{kernel_.serial(), index_, view_.type.members};
    Passed& remembered = passed[(kernel_.serial() * 11 + index_) % passed.size()];
    if (remembered == key) return;
    if (const auto fault =
            misread_member(*view_.type.members, view_.type.size, wanted_, kernel_.signature())) {
      refuse(Reason::argument_type,
             formatted("{}; {} passes it unchecked", *fault, untyped_form()));
    }
    remembered = key;
  }

  const char* untyped_form() const {
    if (view_.kind == ViewKind::value) return "Argument::from_bytes";
    return view_.kind == ViewKind::buffer ? "as<std::byte>()" : "Argument::typed(argument, {})";
  }

  void convert_to_bfloat16(std::byte* target) const {
    const Number number = load_number(view_.type.scalar, view_.bytes);
    double exact = 0;
    const bool fits = store_number(number, Scalar::f64, reinterpret_cast<std::byte*>(&exact));
    const bfloat16 rounded{exact};
    if (!is_floating(view_.type.scalar) && (!fits || float{rounded} != exact)) {
      refuse(Reason::argument_value,
             formatted("{} does not fit bfloat16 exactly", spelled(number)));
    }
    std::memcpy(target, &rounded, sizeof rounded);
  }

  void check_alignment(std::uint64_t offset) const {
    if ((offset & (wanted_.alignment - 1)) == 0) return;
    refuse(Reason::misaligned,
           formatted("{} must be aligned to {} bytes, but this memory starts {} bytes past that",
                     wanted_.name, wanted_.alignment, offset % wanted_.alignment));
  }

  void convert_lanes(std::byte* target) const {
    const Scalar given = view_.type.scalar;
    for (std::size_t lane = 0; lane < wanted_.lanes; ++lane) {
      const Number number = load_number(given, view_.bytes + lane * koine::size_of(given));
      if (store_number(number, wanted_.scalar, target + lane * koine::size_of(wanted_.scalar))) {
        continue;
      }
      if (is_floating(given)) refuse_type("; cast it to an integer");
      refuse(Reason::argument_value,
             formatted("{} does not fit {} exactly", spelled(number), wanted_.name));
    }
  }

  const KernelState& kernel_;
  std::size_t index_;
  const Parameter& parameter_;
  const Type& wanted_;
  const ArgumentView& view_;
};

}  // namespace

std::string host_type_name(const HostType& type) {
  switch (type.kind) {
    case Type::Kind::number:
      return koine::name_of(type.scalar) + (type.lanes > 1 ? std::to_string(type.lanes) : "");
    case Type::Kind::record: return formatted("struct of {} bytes", type.size);
    case Type::Kind::pointer: return "pointer";
    case Type::Kind::opaque: break;
  }
  return "bytes";
}

Binding Binding::with_room() {
  Binding binding;
  binding.arguments_.reserve(64);
  binding.values_.reserve(4096);
  return binding;
}

void Binding::bind(const KernelState& kernel, std::span<const ArgumentView> arguments) {
  const std::vector<Parameter>& parameters = kernel.signature().parameters;
  if (arguments.size() != parameters.size()) {
    fail(Reason::argument_count, "cannot launch '{}' with {} argument(s): it takes {} ({})",
         kernel.signature().name, arguments.size(), parameters.size(),
         joined(parameters, ", ", declaration_of));
  }
  arguments_.resize(parameters.size());
  std::uint64_t used = 0;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (parameters[i].kind == Parameter::Kind::value) {
      arguments_[i] = {ViewKind::value, nullptr, used};
      used += parameters[i].type.size;
      if (used > values_.size()) values_.resize(used);
    }
    rebind(kernel, i, arguments[i]);
  }
}

void Binding::rebind(const KernelState& kernel, std::size_t index, const ArgumentView& argument) {
  const Binder binder{kernel, index, argument};
  Bound& bound = arguments_[index];
  switch (kernel.signature().parameters[index].kind) {
    case Parameter::Kind::value: binder.store_value(values_.data() + bound.word); break;
    case Parameter::Kind::local_pointer: bound = binder.local_memory(); break;
    case Parameter::Kind::global_pointer:
    case Parameter::Kind::constant_pointer: bound = binder.pointer(); break;
    case Parameter::Kind::image: bound = binder.image(); break;
    case Parameter::Kind::sampler: bound = binder.sampler(); break;
    case Parameter::Kind::pipe: bound = binder.pipe(); break;
    case Parameter::Kind::queue: bound = binder.queue(); break;
  }
}

std::vector<std::shared_ptr<Allocation>> Binding::owned_allocations() const {
  std::vector<std::shared_ptr<Allocation>> owned;
  for (const Bound& bound : arguments_) {
    if (bound.allocation != nullptr) owned.push_back(bound.allocation->shared_from_this());
  }
  return owned;
}

std::vector<std::shared_ptr<Resource>> Binding::owned_resources() const {
  std::vector<std::shared_ptr<Resource>> owned;
  for (const Bound& bound : arguments_) {
    if (bound.resource != nullptr) owned.push_back(bound.resource->shared_from_this());
  }
  return owned;
}

}  // namespace koine::detail
