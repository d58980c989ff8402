#pragma once

// Requests, replies and modules as bytes: a kind, a version, then every field in declaration order.
// Numbers are LEB128; strings and lists are a count and their items. Strings are arbitrary bytes.

#include <stdexcept>
#include <string>
#include <string_view>

#include "module/module.hpp"
#include "module/request.hpp"

namespace koine::module {

/// The bytes are cut short, of another kind or version, or not an encoding at all.
class Malformed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

std::string encode(const Request& request);
std::string encode(const Reply& reply);
std::string encode(const Module& module);

/// These throw `Malformed`, and take memory in proportion to `bytes` whatever those hold.
Request decode_request(std::string_view bytes);
Reply decode_reply(std::string_view bytes);
Module decode_module(std::string_view bytes);

}  // namespace koine::module
