// Links two static functions that share their name, file name and line number.
//
// RUN: %program pass clang gcc pass+timeline
// BUILD: cp -r $INPUTS/same-name-statics/. .
// BUILD: (cd north && $CC $CFLAGS -c util.c -o util.o)
// BUILD: (cd south && $CC $CFLAGS -c util.c -o util.o)
// BUILD: $CC $CFLAGS $SRC north/util.o south/util.o -o prog
// EXPECT: stdout north 30 south 700
// EXPECT: calls north_run 1
// EXPECT: calls south_run 1
// EXPECT: calls helper 37
// EXPECT: edge north_run helper 30
// EXPECT: edge south_run helper 7

#include <stdio.h>

int north_run(int times);
int south_run(int times);

int main(void) {
  int north = north_run(30);
  int south = south_run(7);
  printf("north %d south %d\n", north, south);
  return 0;
}
