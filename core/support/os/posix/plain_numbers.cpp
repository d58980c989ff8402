#include "support/os/plain_numbers.hpp"

#include <cfenv>
#include <clocale>

namespace koine::os {

void with_plain_numbers(const std::function<void()>& work) {
  static const locale_t plain = ::newlocale(LC_ALL_MASK, "C", nullptr);
  const struct Restorer {
    locale_t locale = ::uselocale(plain);
    int rounding = std::fegetround();

    ~Restorer() {
      ::uselocale(locale);
      std::fesetround(rounding);
    }
  } restorer;
  std::fesetround(FE_TONEAREST);
  work();
}

}  // namespace koine::os
