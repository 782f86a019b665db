// A library waits after calling a callback that ends in a tail call. The wait is
// the library's, and the next callback is not the tail callee's.
//
// RUN: %program pass clang gcc pass+timeline
// BUILD: $PLAIN -DPLAIN -c $SRC -o plain.o
// BUILD: $CC $CFLAGS $SRC plain.o -o prog
// EXPECT: top self_ns event_loop
// EXPECT: edge event_loop on_event 3
// EXPECT: edge on_event getpid 3

#include <unistd.h>

#ifdef PLAIN
void event_loop(pid_t (*callback)(void)) {
  for (int i = 0; i < 3; i++) {
    callback();
    usleep(100000);
  }
}
#else
void event_loop(pid_t (*callback)(void));
pid_t on_event(void) { return getpid(); }
int main(void) { event_loop(on_event); }
#endif
