// Holds 3 MB for a while, and then only what it leaks. With an argument, it
// holds on until its input ends.
#include <stdlib.h>
#include <unistd.h>

static void *volatile kept[3];

__attribute__((noinline)) void hoard(int i) { kept[i] = malloc(1000000); }
__attribute__((noinline)) void leak(void) { kept[0] = malloc(500000); }

int main(int argc, char **argv) {
  for (int i = 0; i < 3; i++) {
    hoard(i);
    usleep(30000);
  }
  if (argc > 1)
    read(0, argv[1], 1);
  for (int i = 0; i < 3; i++)
    free(kept[i]);
  leak();
  usleep(50000);
}
