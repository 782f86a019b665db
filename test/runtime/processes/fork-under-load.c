// Forks from a thread while another keeps adding contexts to the parent's tree.
//
// RUN: %program pass clang gcc pass+timeline gcc+timeline
// EXPECT: stdout failed 0
// EXPECT: calls in_child 40
// EXPECT: calls leaf 65576
// EXPECT: files 41

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#define NOINLINE __attribute__((noinline))

static volatile int sink, failed;
NOINLINE void leaf(void) { sink++; }
#define LEVEL(name, below)                                                     \
  NOINLINE void name(void) {                                                   \
    below();                                                                   \
    below();                                                                   \
    below();                                                                   \
    below();                                                                   \
    sink++;                                                                    \
  }
LEVEL(l1, leaf)
LEVEL(l2, l1)
LEVEL(l3, l2)
LEVEL(l4, l3)
LEVEL(l5, l4)
LEVEL(l6, l5)
LEVEL(l7, l6)
LEVEL(l8, l7)

NOINLINE void in_child(void) { leaf(); }

static void *fork_many(void *unused) {
  for (int i = 0; i < 40; i++) {
    int status = 1;
    pid_t pid = fork();
    if (pid == 0) {
      in_child();
      exit(0);
    }
    waitpid(pid, &status, 0);
    failed += status != 0;
  }
  return unused;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, 0, fork_many, 0);
  l8();
  pthread_join(thread, 0);
  printf("failed %d\n", failed);
}
