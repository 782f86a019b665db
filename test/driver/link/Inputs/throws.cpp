// Needs the C++ library, so only a C++ driver can link it.

#include <stdexcept>

namespace shop {
__attribute__((noinline)) void sell(int stock) {
  if (stock < 2)
    throw std::runtime_error("sold out");
}
} // namespace shop

int main(int count, char **) {
  try {
    shop::sell(count);
  } catch (const std::exception &) {
    return 0;
  }
  return 1;
}
