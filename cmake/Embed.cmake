# koine_embed(TARGET FUNCTION FILE) adds `std::string_view koine::compiler::embedded::FUNCTION()`,
# which gives the bytes of FILE. The assembler reads them, which takes no time whatever their size.
function(koine_embed target function file)
  set(source "${CMAKE_CURRENT_BINARY_DIR}/embedded_${function}.cpp")
  file(CONFIGURE OUTPUT "${source}" @ONLY CONTENT [[
#include "compiler/embedded.hpp"

asm(R"(.pushsection .rodata
koine_@function@_begin: .incbin "@file@"
koine_@function@_end: .byte 0
.popsection)");
extern "C" const char koine_@function@_begin[], koine_@function@_end[];

std::string_view koine::compiler::embedded::@function@() {
  return {koine_@function@_begin, koine_@function@_end};
}
]])
  set_source_files_properties("${source}" PROPERTIES
    OBJECT_DEPENDS "${file}" SKIP_UNITY_BUILD_INCLUSION ON)
  target_sources(${target} PRIVATE "${source}")
endfunction()
