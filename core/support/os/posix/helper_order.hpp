#pragma once

// What a host sends its helper for each request. For this folder's source files only.

#include <sys/socket.h>

#include <array>
#include <cstring>

namespace koine::os {

/// Descriptors, sent beside one byte on the helper's standard input.
struct HelperOrder {
  std::array<int, 3> streams{};  ///< The worker's standard streams.
  int folder = -1;               ///< Its working folder.
  /// The helper writes the worker's status here, as `waitpid` gives it. If the host closes its end,
  /// the worker is killed.
  int ending = -1;
};

/// A message with room for one order. It points into itself.
class OrderMessage {
 public:
  explicit OrderMessage(const HelperOrder& order = {}) {
    cmsghdr& rights = *CMSG_FIRSTHDR(&header_);
    rights.cmsg_len = CMSG_LEN(sizeof order);
    rights.cmsg_level = SOL_SOCKET;
    rights.cmsg_type = SCM_RIGHTS;
    std::memcpy(CMSG_DATA(&rights), &order, sizeof order);
  }
  OrderMessage(const OrderMessage&) = delete;
  OrderMessage& operator=(const OrderMessage&) = delete;

  msghdr* header() { return &header_; }

  /// After it has been received: whether all the descriptors came.
  bool is_whole() const {
    const cmsghdr* rights = CMSG_FIRSTHDR(&header_);
    return rights != nullptr && rights->cmsg_len == CMSG_LEN(sizeof(HelperOrder));
  }

  HelperOrder order() const {
    HelperOrder order;
    std::memcpy(&order, CMSG_DATA(CMSG_FIRSTHDR(&header_)), sizeof order);
    return order;
  }

 private:
  char byte_ = 0;
  iovec data_{&byte_, 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(HelperOrder))> room_{};
  msghdr header_{.msg_iov = &data_,
                 .msg_iovlen = 1,
                 .msg_control = room_.data(),
                 .msg_controllen = sizeof room_};
};

}  // namespace koine::os
