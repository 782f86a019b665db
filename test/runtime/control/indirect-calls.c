// One call site reaches functions with probes and without. strlen is an ifunc,
// and plain_static is in no dynamic symbol table.
//
// RUN: %program pass clang gcc pass+timeline gcc+timeline
// BUILD: $PLAIN -DPLAIN -c $SRC -o plain.o
// BUILD: $CC $CFLAGS $SRC plain.o -o prog
// EXPECT: edge apply first 100
// EXPECT: edge apply second 100
// EXPECT: edge apply strlen 100
// EXPECT: edge apply atol 100
// EXPECT: edge apply plain_static 100
// EXPECT: unprobed strlen
// EXPECT: unprobed plain_static

#include <stdlib.h>
#include <string.h>
#define NOINLINE __attribute__((noinline))

typedef size_t (*measure)(const char *);

#ifdef PLAIN
static size_t plain_static(const char *text) { return *text; }
measure from_plain(void) { return plain_static; }
#else
measure from_plain(void);
static volatile size_t sink;

static size_t first(const char *text) { return text[0]; }
static size_t second(const char *text) { return text[1]; }

NOINLINE void apply(measure f) {
  sink += f("12"); // COUNT: 500
}

int main(void) {
  volatile measure table[] = {first, strlen, second, (measure)atol,
                              from_plain()};
  for (int i = 0; i < 500; i++)
    apply(table[i % 5]);
}
#endif
