// Fibers keep their own paths, although their frames' addresses have the same
// low bits, and although they move between threads.
//
// RUN: %program gcc
// EXPECT: calls step 6400
// EXPECT: edge even step 3200
// EXPECT: edge odd step 3200
// EXPECT: edge step work 6400
// EXPECT: path even;step;work 3200
// EXPECT: path odd;step;work 3200

#include <pthread.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { FIBERS = 64, STACK = 1 << 20 };
static ucontext_t home, fibers[FIBERS];
volatile int sink, rounds = 100;

__attribute__((noinline)) void work(void) { sink++; }

__attribute__((noinline)) void step(int self) {
  swapcontext(&fibers[self], &home);
  work();
  if (self % 8 == 0)
    sink = 0; // COUNT: 800
  sink++;
}

static void even(int self) {
  for (int i = 0; i < rounds; i++)
    step(self); // COUNT: 3200
}

static void odd(int self) {
  for (int i = rounds; i > 0; i--)
    step(self); // COUNT: 3200
}

static void *run_round(void *unused) {
  for (int i = 0; i < FIBERS; i++)
    swapcontext(&home, &fibers[i]);
  return unused;
}

int main(void) {
  char *stacks = mmap(0, (size_t)FIBERS * STACK, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  for (int i = 0; i < FIBERS; i++) {
    getcontext(&fibers[i]);
    fibers[i].uc_stack = (stack_t){stacks + (size_t)i * STACK, 0, STACK};
    fibers[i].uc_link = &home;
    makecontext(&fibers[i], (void (*)(void))(i / 4 % 2 ? odd : even), 1, i);
  }
  for (int round = 0; round <= rounds; round++) {
    pthread_t thread;
    if (round % 2)
      run_round(0);
    else if (pthread_create(&thread, 0, run_round, 0) ||
             pthread_join(thread, 0))
      return 1;
  }
}
