// One indirect call, to any of the first N functions in a table.

#include <stdlib.h>

extern void (*table[])(void);

int main(int count, char **words) {
  unsigned seed = 1, targets = strtol(words[count - 1], 0, 10);
  for (long i = 0; i < 20000000; i++) {
    seed = seed * 1664525 + 1013904223;
    table[(seed >> 8) % targets]();
  }
}
