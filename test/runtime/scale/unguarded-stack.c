// A thread's stack has no guard page, and lies on top of two others that it
// switches to. A frame on one that has been unmapped must not be read.
//
// RUN: %program pass gcc
// START: FOOTFALL_OPTIONS=memory-budget=1 ./prog
// EXPECT: complete false
// EXPECT: calls inner 3

#include <pthread.h>
#include <sys/mman.h>
#define NOINLINE __attribute__((noinline))

enum { SIZE = 256 * 1024 };
static volatile long sink;
static char *stacks;

NOINLINE void leaf(void) { sink++; }
NOINLINE void inner(void) { leaf(), sink++; }
NOINLINE void outer(void) { inner(), sink++; }

void call_on(char *top, void (*function)(void));
asm(".text\n"
    "call_on: push %rbx; mov %rsp, %rbx; mov %rdi, %rsp; call *%rsi\n"
    "mov %rbx, %rsp; pop %rbx; ret");

NOINLINE void visit(int which) {
  call_on(stacks + (which + 1) * SIZE, outer), sink++;
}

NOINLINE static void *run(void *unused) {
  for (volatile int i = 0; i < 3; i++) {
    if (i == 2)
      munmap(stacks + SIZE, SIZE);
    visit(i % 2);
  }
  return unused;
}

int main(void) {
  stacks = mmap(0, 3 * SIZE, PROT_READ | PROT_WRITE,
                MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  pthread_attr_t own;
  pthread_attr_init(&own);
  pthread_attr_setstack(&own, stacks + 2 * SIZE, SIZE);
  pthread_t thread;
  return pthread_create(&thread, &own, run, 0) || pthread_join(thread, 0);
}
