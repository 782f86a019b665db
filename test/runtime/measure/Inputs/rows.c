#include <footfall.h>

__attribute__((noinline)) int load(int amount) {
  return footfall_count("rows", amount);
}

int main(void) { return !load(40) || !load(2); }
