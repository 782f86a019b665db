// A function without probes stands in for one of its own name, and passes on some
// calls twice and most not at all. The count is of the real function's entries.
//
// RUN: %program
// BUILD: $CC $CFLAGS -DREAL -shared -fPIC -fno-semantic-interposition $SRC -o libreal.so
// BUILD: $PLAIN -DSTAND_IN -shared -fPIC $SRC -o libstand.so
// BUILD: $CC $CFLAGS $SRC -Wl,--no-as-needed ./libstand.so ./libreal.so -o prog
// EXPECT: calls bump 20
// EXPECT: edge main bump 20

#define _GNU_SOURCE
#include <dlfcn.h>

void bump(volatile int *counter);

#if defined(REAL)
void bump(volatile int *counter) { ++*counter; }
#elif defined(STAND_IN)
void bump(volatile int *counter) {
  static int calls;
  void (*real)(volatile int *) = dlsym(RTLD_NEXT, "bump");
  for (int i = calls++ % 10; i == 0 || i == -1; i--)
    real(counter);
}
#else
int main(void) {
  volatile int counter = 0;
  for (volatile int i = 0; i < 100; i++)
    bump(&counter);
  return counter != 20;
}
#endif
