// A function with timeline probes has its events even if its caller has none, or
// takes it for a trivial library function.
//
// RUN: %program pass+timeline
// BUILD: $CC $CFLAGS --footfall-mode=profile -DMIDDLE -c $SRC -o middle.o
// BUILD: $CC $CFLAGS -fno-builtin -DOWN -c $SRC -o own.o
// BUILD: $CC $CFLAGS -fno-builtin $SRC middle.o own.o -o prog
// EXPECT: replayed middle 10
// EXPECT: replayed inner 20
// EXPECT: replayed toupper 10
// EXPECT: edge middle inner 20
// EXPECT: edge main toupper 10

void middle(void), inner(void);
int toupper(int);

#if defined(MIDDLE)
static void (*volatile pointer)(void) = inner;
void middle(void) {
  inner();
  pointer();
}
#elif defined(OWN)
static volatile int sink;
void inner(void) { sink++; }
int toupper(int c) { return c & ~32; }
#else
int main(void) {
  int letter = 0;
  for (int i = 0; i < 10; i++) {
    middle();
    letter = toupper('a' + i);
  }
  return letter != 'J';
}
#endif
