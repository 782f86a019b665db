// An exception runs the same destructor in a frame with probes, and then in one
// without them.
//
// RUN: %program
// BUILD: $PLAIN -DOUTER -c $SRC -o outer.o
// BUILD: $CXX $CFLAGS $SRC outer.o -o prog
// EXPECT: calls Guard::~Guard 4

struct Guard {
  __attribute__((noinline)) ~Guard();
};
void inner(int fails), outer(int fails);

#ifdef OUTER
void outer(int fails) {
  Guard a, b, c;
  inner(fails);
}
#else
static volatile int destroyed;
Guard::~Guard() { destroyed = destroyed + 1; }

__attribute__((noinline)) void fail(int fails) {
  if (fails)
    throw fails;
}

void inner(int fails) {
  Guard guard;
  fail(fails);
}

int main(int argc, char **) {
  try {
    outer(argc);
  } catch (int) {
    return destroyed != 4;
  }
  return 1;
}
#endif
