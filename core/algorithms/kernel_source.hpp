#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "algorithms/formula.hpp"
#include "algorithms/tiling.hpp"

namespace koine::detail {

/// A program of the user's declarations and expressions and some files of kernels/. Neither side's
/// macros or other names reach the other. What is defined here has the prefix of kernels/names.h.
class AlgorithmSource {
 public:
  AlgorithmSource(const Formula& formula, const Tiling& tiling);

  Program build(const Device& device) const;
  Binary compile(const std::vector<std::string>& targets) const;

 private:
  void add_inputs();
  void add_operator();
  void add_filter();
  void add_order();
  void add_files(std::initializer_list<std::string_view> names);

  /// A type that fails to build unless it has the host's size. `option` says where the caller names
  /// a struct.
  void add_type(const std::string& alias, const NamedType& type, std::string_view option);
  /// Lets the user's text call a type by its alias.
  void offer_type(const std::string& alias);
  /// `KOINE_LOWEST` and `KOINE_HIGHEST`, if `Value` is a number.
  void add_extremes();
  /// A function that returns the user's expression, which diagnostics know by the name `option`.
  void add_function(const std::string& head, bool is_boolean, const std::string& expression,
                    std::string_view option);

  /// Defines those of `HIGHEST`, `Value` and their kin that the user mentions and leaves undefined.
  std::string short_names() const;
  std::vector<Source> sources(const std::string& short_names) const;
  template <class Build>
  auto with_sources(const Build& build) const;

  const Formula& formula_;
  const Tiling& tiling_;
  std::string element_parameters_;  ///< Each after a comma, as are the next.
  std::string uniform_parameters_;
  std::string types_;
  std::string functions_;
  std::string settings_;  ///< Koine's own text, which goes before the files.
  std::vector<Source> files_;
  std::map<std::string, std::string> short_names_;  ///< Each with its definition.
};

/// The size of the words in which a sort moves values of this size.
std::uint32_t carried_word_size(std::uint32_t size);

}  // namespace koine::detail
