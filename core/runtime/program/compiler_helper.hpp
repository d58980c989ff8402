#pragma once

// The running copies of `koine-compiler`: one for each back end, kept between builds.

#include <memory>
#include <string>
#include <string_view>

#include "support/os/helper.hpp"

namespace koine::detail {

/// The file of `koine-compiler`. Throws if there is none.
std::string find_compiler();

/// Gives an encoded request to a back end's helper, which is started if need be. `needs_vendor`
/// says whether a new one should load the vendor's compiler at once. Throws `std::system_error`.
os::ProcessResult ask_compiler(const std::string& compiler, const std::string& backend,
                               std::string_view request, bool needs_vendor);

/// Starts a back end's helper, so that it gets ready while the driver does. It never fails: if
/// there is no helper to be had, the first build says why.
class EarlyCompilerStart {
 public:
  explicit EarlyCompilerStart(std::string backend);

  /// Without this, the helper ends with the object.
  void keep();

 private:
  std::string backend_;
  std::shared_ptr<os::Helper> helper_;
};

}  // namespace koine::detail
