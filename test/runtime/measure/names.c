// A name is its text, wherever that is and however long it stays there.
//
// RUN: %program pass gcc
// BUILD: $CC $CFLAGS -DLIBRARY -fPIC -shared $SRC -o plugin.so
// BUILD: $CC $CFLAGS $SRC -o prog
// EXPECT: stdout refused 0 0, errno 77
// EXPECT: metric name0 3
// EXPECT: metric name1 6
// EXPECT: metric name10 33
// EXPECT: metric name2999 9000
// EXPECT: amount plugged plug 12
// EXPECT: metric plugged 13
// START: ./prog
// START: footfall report --json | grep -o '"name":"x*","unit"' | wc -c
// EXPECT: stdout 10017

#include <dlfcn.h>
#include <errno.h>
#include <footfall.h>
#include <stdio.h>
#include <string.h>

#ifdef LIBRARY
void plug(void) { footfall_count("plugged", 4); }
#else
static char name[10001];

int main(void) {
  for (int round = 0; round < 3; round++) {
    for (int i = 0; i < 3000; i++) {
      sprintf(name, "name%d", i);
      footfall_count(name, i + 1);
    }
    void *library = dlopen("./plugin.so", RTLD_NOW);
    ((void (*)(void))dlsym(library, "plug"))();
    dlclose(library);
  }
  footfall_count("plugged", 1);

  memset(name, 'x', sizeof name - 1);
  errno = 77;
  footfall_count(name, 1);
  int null = footfall_count(0, 1), empty = footfall_count("", 1);
  printf("refused %d %d, errno %d\n", null, empty, errno);
  return 0;
}
#endif
