// A file's size follows the addresses, and not the length of the run. Nearly every
// one of this program's stacks is new.
//
// RUN: %scratch
// RUN: footfall-cc -O2 %s -o prog
// RUN: FOOTFALL_OPTIONS=output=short.footfall ./prog 2
// RUN: FOOTFALL_OPTIONS=output=long.footfall ./prog 8
// RUN: test $(stat -c %%s long.footfall) -lt $((3 * $(stat -c %%s short.footfall) / 2))
// RUN: %holds CHECK long.footfall
//
// CHECK: line("leaf") > 0.7 * own("descend")

#include "Inputs/work.h"

#include <stdlib.h>

static volatile int sink;

NOINLINE void descend(unsigned path, int depth) {
  if (!depth) {
    WORK(1000); // @leaf
  } else if (path & 1) {
    descend(path >> 1, depth - 1);
    sink += 1;
  } else {
    descend(path >> 1, depth - 1);
    sink ^= 2;
  }
}

int main(int argc, char **argv) {
  for (unsigned i = 500000 * atoi(argv[argc - 1]); i--;)
    descend(i * 2654435761U, 24);
}
