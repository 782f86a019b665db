// Names its own callers with __builtin_return_address and backtrace, so return
// addresses must be real.
//
// RUN: %program pass clang gcc pass+timeline gcc+timeline
// BUILD: $CC $CFLAGS -rdynamic $SRC -o prog -ldl
// EXPECT: stdout caller middle
// EXPECT: stdout stack inspect middle main
// EXPECT: calls middle 1
// EXPECT: calls inspect 1
// EXPECT: calls name_of 4
// EXPECT: edge main middle 1
// EXPECT: edge middle inspect 1
// EXPECT: edge inspect name_of 4

#define _GNU_SOURCE
#include <dlfcn.h>
#include <execinfo.h>
#include <stdio.h>
#define NOINLINE __attribute__((noinline))

static volatile int sink;

NOINLINE const char *name_of(void *address) {
  Dl_info info;
  return dladdr(address, &info) && info.dli_sname ? info.dli_sname : "?";
}

NOINLINE void inspect(void) {
  void *frames[3] = {0};
  backtrace(frames, 3);
  printf("caller %s\n", name_of(__builtin_return_address(0)));
  printf("stack %s %s %s\n", name_of(frames[0]), name_of(frames[1]),
         name_of(frames[2]));
  sink++;
}

NOINLINE void middle(void) {
  inspect();
  sink++;
}

int main(void) {
  middle();
  return 0;
}
