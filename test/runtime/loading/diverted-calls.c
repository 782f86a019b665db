// A wrapper without probes passes on one call in ten, to a recursive function.
// No view or export shows the calls that never arrived. One call to line 0
// stands for time that a light run may have had without a sample.
//
// RUN: %program
// BUILD: $CC $CFLAGS -DREAL -c $SRC -o real.o
// BUILD: $PLAIN -DWRAPPER -c $SRC -o wrapper.o
// BUILD: $CC $CFLAGS $SRC real.o wrapper.o -Wl,--wrap=descend -o prog
// START: ./prog
// START: footfall export --format callgrind -o - | grep -vx 'calls=1 0' | grep -o '^calls=[0-9]*' | sort | xargs
// START: footfall function descend | grep -c '1,000' || true
// EXPECT: stdout calls=1 calls=100 calls=2000
// EXPECT: stdout 0
// EXPECT: calls descend 2100
// EXPECT: edge main descend 100
// EXPECT: edge descend descend 2000

void descend(volatile int *depth);

#if defined(REAL)
__attribute__((noinline)) void descend(volatile int *depth) {
  if (++*depth <= 20)
    descend(depth);
  --*depth;
}
#elif defined(WRAPPER)
void real(volatile int *depth) __asm__("__real_descend");
void wrapper(volatile int *depth) __asm__("__wrap_descend");
void wrapper(volatile int *depth) {
  static int calls;
  if (calls++ % 10 == 0)
    real(depth);
}
#else
int main(void) {
  volatile int depth = 0;
  for (volatile int i = 0; i < 1000; i++)
    descend(&depth);
}
#endif
