// A fiber library without probes starts fibers with a call instruction, on stacks
// just below a small thread's. Each fiber sorts, and yields to the library, which
// then runs a task on the thread's own stack. No two stacks may share a context.
//
// RUN: %program pass clang gcc pass+timeline gcc+timeline
// RUN: %program pass+coarse
// BUILD: $PLAIN -DPLAIN -c $SRC -o plain.o
// BUILD: $CC $CFLAGS -pthread $SRC plain.o -o prog
// EXPECT: calls fiber 2
// EXPECT: edge schedule fiber 0
// EXPECT: edge qsort compare 2
// EXPECT: calls task 2
// EXPECT: edge yield task 0

#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>

void schedule(void (*fiber)(void), void (*task)(void));
void yield(void);

#ifdef PLAIN
static void *home[5];

void yield(void) { __builtin_longjmp(home, 1); }

void schedule(void (*fiber)(void), void (*task)(void)) {
  enum { STACK = 64 * 1024 };
  char *stack = mmap(0, STACK, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (__builtin_setjmp(home) == 0)
    asm volatile("mov %0, %%rsp; call *%1"
                 :
                 : "r"(stack + STACK), "r"(fiber)
                 : "memory");
  task();
}
#else
static volatile int sink;

void task(void) { sink++; }
int compare(const void *a, const void *b) { return a < b; }

void fiber(void) {
  int pair[2] = {0};
  qsort(pair, 2, sizeof pair[0], compare);
  yield();
}

static void *worker(void *unused) {
  schedule(fiber, task);
  schedule(fiber, task);
  return unused;
}

int main(void) {
  pthread_t thread;
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, 1 << 20);
  return pthread_create(&thread, &small, worker, 0) || pthread_join(thread, 0);
}
#endif
