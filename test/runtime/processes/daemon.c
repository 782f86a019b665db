// daemon ends the parent from inside the C library, and moves the child to /.
// Reading the pipe to its end shows that the runtime holds no copy of it.
//
// RUN: %program pass clang gcc pass+timeline gcc+timeline
// START: ./prog | cat
// EXPECT: calls start_up 1
// EXPECT: calls serve 10
// EXPECT: endings _exit:0 exit:0

#include <unistd.h>
#define NOINLINE __attribute__((noinline))

static volatile int sink;
NOINLINE void start_up(void) { sink++; }
NOINLINE void serve(void) { sink++; }

int main(void) {
  int ends[2];
  char byte;
  start_up();
  if (daemon(0, 1) || pipe(ends) || close(ends[1]) || read(ends[0], &byte, 1))
    return 1;
  for (int i = 0; i < 10; i++)
    serve();
}
