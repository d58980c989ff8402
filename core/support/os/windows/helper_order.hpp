#pragma once

// How a host gives a waiting worker its request. For this folder's source files only.
//
// The worker's standard input has the host's working folder in UTF-8, a zero byte, and the request.
// The worker acknowledges the folder with one byte on its standard output, before any answer.

namespace koine::os {

inline constexpr char end_of_folder = '\0';
inline constexpr char order_is_taken = '\6';

}  // namespace koine::os
