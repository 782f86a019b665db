// Work in which nearly every call goes through the runtime.

#include <stdlib.h>
#include <string.h>

enum { COUNT = 1000000, LENGTH = 64 };

static int numbers[COUNT];
static char texts[2][LENGTH];
static char *volatile second = texts[1];
static volatile int sink;

static int by_number(const void *a, const void *b) {
  int left = *(const int *)a, right = *(const int *)b;
  return (left > right) - (left < right);
}

static int by_bytes(const void *a, const void *b) {
  return memcmp(a, b, sizeof(int) + sink);
}

int main(int argc, char **argv) {
  const char *job = argv[argc - 1];
  if (strcmp(job, "texts") == 0) {
    memset(texts[0], 'a', LENGTH - 1);
    memset(texts[1], 'a', LENGTH - 1);
    for (long i = 0; i != 50L * COUNT; i++)
      sink = strcmp(texts[0], second);
    return 0;
  }
  for (unsigned i = 0, state = 1; i != COUNT; i++)
    numbers[i] = (int)(state = state * 1664525 + 1013904223);
  qsort(numbers, COUNT, sizeof(int),
        strcmp(job, "numbers") == 0 ? by_number : by_bytes);
}
