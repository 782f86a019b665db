// The linker sends calls to a wrapper without probes, which tries each three times.
// Some of the calls are their site's first. Another wrapper drops most calls.
//
// RUN: %program
// BUILD: $CC $CFLAGS -DREAL -c $SRC -o real.o
// BUILD: $CC $CFLAGS -DSELDOM -c $SRC -o seldom.o
// BUILD: $PLAIN -DWRAPPER -c $SRC -o wrapper.o
// BUILD: $CC $CFLAGS $SRC real.o seldom.o wrapper.o -Wl,--wrap=attempt,--wrap=seldom -o prog
// EXPECT: calls attempt 33
// EXPECT: calls seldom 2
// EXPECT: edge main seldom 2

int attempt(volatile int *tries), seldom(volatile int *tries);

#if defined(REAL)
int attempt(volatile int *tries) { return ++*tries % 3; }
#elif defined(SELDOM)
int seldom(volatile int *tries) { return *tries; }
#elif defined(WRAPPER)
int real_seldom(volatile int *tries) __asm__("__real_seldom");
int filter(volatile int *tries) __asm__("__wrap_seldom");
int filter(volatile int *tries) { return *tries % 5 ? 0 : real_seldom(tries); }

int real(volatile int *tries) __asm__("__real_attempt");
int wrapper(volatile int *tries) __asm__("__wrap_attempt");
int wrapper(volatile int *tries) {
  while (real(tries))
    continue;
  return 0;
}
#else
int main(void) {
  volatile int tries = 0;
  attempt(&tries);
  for (volatile int i = 0; i < 10; i++) {
    attempt(&tries);
    seldom(&tries);
  }
  return tries != 33;
}
#endif
