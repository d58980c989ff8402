#pragma once

// Requests, replies and modules as bytes: a version, then the one value, tagged as schema.hpp says.
// This is for the compiler's pipe and the cache; what users keep is in kbin.hpp.

#include <string>
#include <string_view>

#include "module/malformed.hpp"
#include "module/module.hpp"
#include "module/request.hpp"

namespace koine::module {

std::string encode(const Request& request);
std::string encode(const Reply& reply);
std::string encode(const Module& module);
std::string encode(const Verdicts& verdicts);

/// These throw `Malformed`, and take memory in proportion to `bytes` whatever those hold.
Request decode_request(std::string_view bytes);
Reply decode_reply(std::string_view bytes);
Module decode_module(std::string_view bytes);
Verdicts decode_verdicts(std::string_view bytes);

}  // namespace koine::module
