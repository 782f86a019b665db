// Prints each of its arguments that the runtime cannot locate, and then fails.

#include <stdio.h>

unsigned long locate(const char *name) __asm__("__footfall_locate_v2");

int main(int argc, char **argv) {
  int failed = argc < 2;
  for (int i = 1; i < argc; i++)
    if (!locate(argv[i]))
      failed = puts(argv[i]) >= 0;
  return failed;
}
