# A script for koine_embed: it writes `source`, in which `function` gives the bytes of `file`.

file(READ "${file}" digits HEX)
string(REPEAT "." 64 line)
string(REGEX REPLACE "${line}" "\\0\"\n\"" digits "${digits}")
string(REGEX REPLACE "[0-9a-f][0-9a-f]" "\\\\x\\0" bytes "${digits}")
file(WRITE "${source}" "#include \"compiler/embedded.hpp\"

#ifdef __GNUC__
#pragma GCC diagnostic ignored \"-Woverlength-strings\"
#endif

std::string_view koine::compiler::embedded::${function}() {
  static const char bytes[] =
\"${bytes}\";
  return {bytes, sizeof bytes - 1};
}
")
