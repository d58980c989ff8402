#include "support/os/windows/win32.hpp"

#include <aclapi.h>
#include <sddl.h>

#include <algorithm>
#include <array>
#include <memory>

#include "support/os/files.hpp"
#include "support/os/paths.hpp"

namespace koine::os {
namespace {

using LocalMemory = std::unique_ptr<void, decltype(&::LocalFree)>;

std::wstring name_of(PSID account) {
  wchar_t* name = nullptr;
  if (::ConvertSidToStringSidW(account, &name) == 0) return {};
  const LocalMemory owner{name, ::LocalFree};
  return name;
}

std::wstring name_of_user() {
  HANDLE token = nullptr;
  ::OpenProcessToken(::GetCurrentProcess(), TOKEN_QUERY, &token);
  const Handle owner{token};
  struct {
    TOKEN_USER token;
    std::array<BYTE, SECURITY_MAX_SID_SIZE> room;
  } user{};
  DWORD size = 0;
  const bool is_known = ::GetTokenInformation(token, TokenUser, &user, sizeof user, &size) != 0;
  return is_known ? name_of(user.token.User.Sid) : L"";
}

/// The system and the administrators can take any file anyway, like root.
bool is_trusted(PSID account, const std::wstring& user) {
  constexpr std::array always{WinLocalSystemSid, WinBuiltinAdministratorsSid, WinCreatorOwnerSid,
                              WinCreatorOwnerRightsSid};
  const auto is_it = [&](auto kind) { return ::IsWellKnownSid(account, kind) != 0; };
  return name_of(account) == user || std::ranges::any_of(always, is_it);
}

bool lets_strangers_write(ACL& rules, const std::wstring& user) {
  constexpr DWORD writing = FILE_ADD_FILE | FILE_ADD_SUBDIRECTORY | FILE_DELETE_CHILD | DELETE |
                            WRITE_DAC | WRITE_OWNER | GENERIC_WRITE | GENERIC_ALL;
  void* entry = nullptr;
  for (DWORD i = 0; i < rules.AceCount && ::GetAce(&rules, i, &entry) != 0; ++i) {
    auto& rule = *static_cast<ACCESS_ALLOWED_ACE*>(entry);
    if (rule.Header.AceType == ACCESS_ALLOWED_ACE_TYPE && (rule.Mask & writing) != 0 &&
        !is_trusted(&rule.SidStart, user)) {
      return true;
    }
  }
  return false;
}

void create_for(const std::wstring& user, const std::wstring& folder) {
  // Nothing is taken from the parent, and all is handed down to the contents.
  const std::wstring rules = L"D:P(A;OICI;FA;;;SY)(A;OICI;FA;;;" + user + L")";
  SECURITY_ATTRIBUTES security{sizeof security};
  if (::ConvertStringSecurityDescriptorToSecurityDescriptorW(
          rules.c_str(), SDDL_REVISION_1, &security.lpSecurityDescriptor, nullptr) == 0) {
    return;
  }
  const LocalMemory owner{security.lpSecurityDescriptor, ::LocalFree};
  ::CreateDirectoryW(folder.c_str(), &security);
}

}  // namespace

bool make_private_folder(const std::string& path) {
  std::error_code ignored;
  std::filesystem::create_directories(path_of(path).parent_path(), ignored);
  const std::wstring folder = long_path(path);
  const std::wstring user = name_of_user();
  create_for(user, folder);

  PSID owner = nullptr;
  ACL* rules = nullptr;
  PSECURITY_DESCRIPTOR security = nullptr;
  if (user.empty() || !is_directory(path_of(path), ignored) ||
      ::GetNamedSecurityInfoW(folder.c_str(), SE_FILE_OBJECT,
                              OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION, &owner,
                              nullptr, &rules, nullptr, &security) != ERROR_SUCCESS) {
    return false;
  }
  const LocalMemory kept{security, ::LocalFree};
  return owner != nullptr && is_trusted(owner, user) && rules != nullptr &&
         !lets_strangers_write(*rules, user);
}

}  // namespace koine::os
