// The code generator calls memcpy by name, so it reaches a static one too, and
// gives it no slot.
//
// RUN: %program
// BUILD: $CC $CFLAGS -fno-builtin $SRC -o prog
// EXPECT: calls memcpy 6

struct large {
  char bytes[4096];
};
struct large first, second;
static volatile int rounds = 3;
static volatile unsigned long small = 2;
static char *volatile here = first.bytes, *volatile there = second.bytes;
static void *volatile result;

__attribute__((noinline)) static void *memcpy(void *to, const void *from,
                                              unsigned long size) {
  for (unsigned long i = 0; i < size; i++)
    ((volatile char *)to)[i] = ((const char *)from)[i];
  return to;
}

int main(void) {
  for (int i = 0; i < rounds; i++) {
    result = memcpy(here, there, small);
    *(struct large *)here = *(struct large *)there;
  }
}
