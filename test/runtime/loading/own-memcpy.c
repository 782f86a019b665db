// A static program's start-up code calls memcpy to set up thread-local storage.
//
// RUN: %program pass pass+timeline
// BUILD: $CC $CFLAGS -fno-builtin -static $SRC -o prog
// EXPECT: edge main memcpy 1

#include <stddef.h>

__attribute__((noinline)) void *memcpy(void *to, const void *from,
                                       size_t size) {
  for (size_t i = 0; i < size; i++)
    ((volatile char *)to)[i] = ((const char *)from)[i];
  return to;
}

int main(int argc, char **argv) {
  char first = 0;
  memcpy(&first, argv[argc - 1], 1);
  return first != '.';
}
