// The system's libraries get probes only with --all, and libc never does.

// RUN: %fresh && gcc -O1 -fno-builtin %s -o prog -lm
// RUN: footfall run --quiet ./prog > plain && %calls main=1 ilogb=none strtol=none && rm *.footfall
// RUN: footfall run --quiet --all ./prog > all 2>&1 && diff plain all
// RUN: %calls main=1 ilogb=5 strtol=none && rm *.footfall

// A search path that leads to the system's library does not make it the program's.
// RUN: mkdir lib && ln -s $(gcc -print-file-name=libm.so.6) lib
// RUN: gcc -O1 -fno-builtin %s -o prog -lm -Wl,-rpath,'$ORIGIN/lib'
// RUN: footfall run --quiet ./prog && %calls main=1 ilogb=none

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  for (int i = 0; i < 5; i++)
    printf("%d\n", ilogb((double)strtol("1000", NULL, 2 + i)));
  return 0;
}
