#pragma once

#include "algorithms/formula.hpp"

namespace koine::detail {

/// The main input of a call and those that go with it, checked, as every kernel takes them first.
class Inputs {
 public:
  Inputs(const Elements& main, const std::string& type_name, const std::vector<Input>& others);

  const std::vector<InputSlot>& slots() const { return slots_; }
  std::uint64_t count() const { return count_; }

  /// The same values and arrays, with other elements as `x`. Its slots are `slots_over`'s.
  Inputs over(const Buffer<std::byte>& elements, const NamedType& type) const;
  /// The count stays as it is.
  void replace_main(const Buffer<std::byte>& elements) { arguments_.front() = elements; }

  /// Throws if one overlaps `output`, but for elements that are exactly that, where allowed.
  void check_apart_from(const Elements& output, bool allows_same, std::string_view what) const;
  /// Puts a copy in the place of each buffer that overlaps `output`.
  void copy_those_in(const Queue& queue, const Buffer<std::byte>& output);

  template <class... More>
  void launch(const Queue& queue, const Kernel& kernel, const Range& range,
              const More&... more) const {
    std::vector<Argument> all;
    all.reserve(arguments_.size() + 1 + sizeof...(more));
    all.assign(arguments_.begin(), arguments_.end());
    all.emplace_back(count_);
    (all.emplace_back(more), ...);
    queue.launch(kernel, range, all);
  }

 private:
  void add(const Input& input);

  std::vector<InputSlot> slots_;
  std::vector<Argument> arguments_;
  std::uint64_t count_;
};

/// The values and arrays among `slots`, after an `x` of this type.
std::vector<InputSlot> slots_over(const std::vector<InputSlot>& slots, const NamedType& type);

bool overlap(const Buffer<std::byte>& a, const Buffer<std::byte>& b);

Buffer<std::byte> copy_of(const Queue& queue, const Buffer<std::byte>& buffer);

}  // namespace koine::detail
