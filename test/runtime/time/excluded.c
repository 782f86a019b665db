// Time in chosen system calls and in loading a library is left out, and shown as
// excluded. usleep makes its call inside the C library, under another name.
//
// RUN: %program pass clang gcc pass+timeline
// BUILD: $PLAIN -shared -fPIC -DPLAIN $SRC -o slow.so
// BUILD: $CC $CFLAGS $SRC -o prog
// START: FOOTFALL_OPTIONS='avoid-recording-system-calls=SYS_poll,SYS_door,SYS_nanosleep record-dynamic-library-data=no' ./prog
// START: footfall report | grep -o 'more was excluded'
// EXPECT: stdout more was excluded
// EXPECT: top self_ns select
// EXPECT: more totals.excluded_ns totals.time_ns
// EXPECT: calls poll 1

#include <dlfcn.h>
#include <poll.h>
#include <sys/select.h>
#include <unistd.h>

static void wait_in_select(long micro) {
  select(0, 0, 0, 0, &(struct timeval){0, micro});
}

#ifdef PLAIN
__attribute__((constructor)) static void load(void) { wait_in_select(300000); }
#else
int main(void) {
  poll(0, 0, 300);
  usleep(300000);
  wait_in_select(150000);
  return !dlopen("./slow.so", RTLD_NOW);
}
#endif
