// A server may not open files, and then forks workers and starts threads. Each
// is counted and sampled. Under a filter that leaves a child no way to a
// profile, the child runs all the same, and its parent's profile says so.
//
// RUN: %program pass gcc pass+timeline
// START: FOOTFALL_OPTIONS=output=whole/ ./prog; footfall report --json whole | grep -o '"complete":true'
// START: FOOTFALL_OPTIONS=output=lost/ ./prog lost; footfall report lost | grep -o 'forked child'
// EXPECT: stdout "complete":true
// EXPECT: stdout forked child
// EXPECT: calls serve 4
// EXPECT: files 4
// EXPECT: complete false

#include "../Inputs/filter.h"
#include "../Inputs/large-tree.h"

#include <pthread.h>
#include <sys/wait.h>

NOINLINE void *serve(void *unused) {
  grow_tree();
  usleep(20000);
  return unused;
}

int main(int argc, char **argv) {
  FILTER(SECCOMP_RET_ALLOW, FORBID(open), FORBID(openat), FORBID(getrlimit));
  if (argv[argc - 1][0] == 'l')
    FILTER(SECCOMP_RET_ALLOW, FORBID(socket), FORBID(mremap));
  for (int i = 0, status; i < 2; i++) {
    if (fork() == 0)
      return serve(0) != 0;
    if (wait(&status) < 0 || status)
      return 1;
  }
  pthread_t thread;
  return pthread_create(&thread, 0, serve, 0) || pthread_join(thread, 0);
}
