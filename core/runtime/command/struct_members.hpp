#pragma once

#include <koine/detail/members.hpp>
#include <koine/signature.hpp>
#include <optional>
#include <string>

namespace koine::detail {

/// The first member that a kernel, reading the host's struct as `wanted`, would misread. The two
/// have one size.
std::optional<std::string> misread_member(const HostMembers& host, std::uint32_t size,
                                          const Type& wanted, const Signature& kernel);

/// The one lasting copy of this list.
const HostMembers* lasting_members(std::vector<HostMember> members);

}  // namespace koine::detail
