#include "support/os/plain_numbers.hpp"

#include <cfenv>
#include <clocale>
#include <string>

namespace koine::os {

// MinGW's msvcrt.dll has no locale for a thread, so there the process's is changed meanwhile.
void with_plain_numbers(const std::function<void()>& work) {
  const struct Restorer {
    int scope = ::_configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    std::string locale = std::setlocale(LC_NUMERIC, nullptr);
    int rounding = std::fegetround();

    ~Restorer() {
      if (locale != "C") std::setlocale(LC_NUMERIC, locale.c_str());
      if (scope != -1) ::_configthreadlocale(scope);
      std::fesetround(rounding);
    }
  } restorer;
  if (restorer.locale != "C") std::setlocale(LC_NUMERIC, "C");
  std::fesetround(FE_TONEAREST);
  work();
}

}  // namespace koine::os
