#include "compiler/real_compiler.hpp"

#include "support/formatted.hpp"

namespace koine::emulator {

std::string RealCompiler::objection_to(const std::string& source,
                                       std::span<const char* const> options) const {
  if (!library_) return library_.explain_absence("The real " + prefix_);
  struct Program;
  Program* program = nullptr;
  if (function<int(Program**, const char*, const char*, int, const char* const*,
                   const char* const*)>("CreateProgram")(&program, source.c_str(), "koine.cpp", 0,
                                                         nullptr, nullptr) != 0) {
    return library_.path() + " cannot start a compilation";
  }
  std::string objection;
  if (function<int(Program*, int, const char* const*)>("CompileProgram")(
          program, static_cast<int>(options.size()), options.data()) != 0) {
    std::size_t size = 0;
    function<int(Program*, std::size_t*)>("GetProgramLogSize")(program, &size);
    std::string log(size, '\0');
    function<int(Program*, char*)>("GetProgramLog")(program, log.data());
    objection = formatted("{} rejects it:\n{}", library_.path(), log);
  }
  function<int(Program**)>("DestroyProgram")(&program);
  return objection;
}

}  // namespace koine::emulator
