#pragma once

// Between units, the contents of .kbin files, and loaded programs.

#include <koine/binary.hpp>
#include <koine/program.hpp>
#include <memory>

#include "module/kbin.hpp"

namespace koine::detail {

/// What a program was made from, so that it can be saved.
struct Origin {
  std::shared_ptr<const kbin::Contents> contents;
  std::size_t entry = 0;  ///< The one that was loaded.
};

/// The units' options and source, but nothing from the disk, and nothing compiled.
kbin::Contents contents_for(std::vector<Unit> units);

/// The kept source, each unit with its files and with `more` after its own options.
std::vector<Unit> units_in(const kbin::Contents& contents, const BuildOptions& more = {});

/// Reads the files that the module's build read. Throws if one has changed since.
void keep_includes(const module::Module& module, std::vector<Source>& includes);

/// The words that decide the code, each `-D` and `-U` joined to its value. `-I` is left out.
std::vector<std::string> deciding_options(const std::vector<std::string>& words);

std::vector<Signature> signatures_in(const module::Module& module);

}  // namespace koine::detail
