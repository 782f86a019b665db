// Code without probes charges the function by which it was entered, and in a
// thread of its own no function. Its callback is charged even for a tail call.
//
// RUN: %program pass clang gcc pass+timeline gcc+timeline
// BUILD: $PLAIN -DPLAIN -I$(dirname $(command -v footfall))/../include -fPIC -shared $SRC -o plain.so
// BUILD: $CC $CFLAGS -pthread $SRC ./plain.so -o prog
// NOT LIGHT: the totals of a counted metric are estimates
// EXPECT: metric rows 4321
// EXPECT: amount rows visit 20 320
// EXPECT: amount rows callback 300 300
// EXPECT: amount rows main 1 321

#include <footfall.h>
#include <pthread.h>

void visit(int (*each)(void)), *alone(void *);

#ifdef PLAIN
void visit(int (*each)(void)) {
  for (int i = 0; i < 10; i++) {
    each();
    footfall_count("rows", 2);
  }
}

void *alone(void *unused) {
  footfall_count("rows", 4000);
  return unused;
}
#else
static int (*volatile count)(const char *, uint64_t) = footfall_count;

static int callback(void) { return footfall_count("rows", 30); }

int main(void) {
  pthread_t thread;
  pthread_create(&thread, 0, alone, 0);
  pthread_join(thread, 0);
  visit(callback);
  return !count("rows", 1);
}
#endif
