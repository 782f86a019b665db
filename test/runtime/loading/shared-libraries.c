// One runtime serves an executable and libraries that hide their symbols and
// differ in granularity. A library's destructor runs last of all, and counts.
//
// RUN: %program pass pass+timeline
// BUILD: echo '{ global: inner; local: *; };' > inner.map
// BUILD: $CC $CFLAGS -fPIC -shared -DINNER $SRC -o libinner.so -Wl,-z,defs,--version-script=inner.map
// BUILD: $CC $CFLAGS -fPIC -shared -DOUTER $SRC -o libouter.so -L. -linner -Wl,-rpath,$PWD,--exclude-libs,ALL --footfall-granularity=block
// BUILD: $CC $CFLAGS $SRC -o prog -L. -louter -Wl,-rpath,$PWD
// BUILD: $CC $CFLAGS $SRC -o portable -L. -louter -Wl,-rpath,$PWD --footfall-runtime=static
// START: ./prog; ./portable
// EXPECT: edge main outer 20
// EXPECT: edge outer inner 20
// EXPECT: edge inner hidden 20
// EXPECT: edge at_unload hidden 2
// EXPECT: files 2

void inner(void), outer(void);

#if defined(INNER)
static volatile int sink;
__attribute__((noinline)) void hidden(void) { sink++; }
void inner(void) { hidden(); }
__attribute__((destructor)) static void at_unload(void) { hidden(); }
#elif defined(OUTER)
void outer(void) { inner(); }
#else
int main(void) {
  for (int i = 0; i < 10; i++)
    outer();
}
#endif
