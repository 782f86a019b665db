// Coroutines that take turns on one stack keep their own paths, whichever way
// they switch and copy. The paths part well above the switch, and at -O2 only by
// tail calls, which leave no trace on the stack.
//
// RUN: %program clang gcc
// BUILD: for way in CONTEXT JUMP STRING ASSEMBLY; do $CC $CFLAGS -U_FORTIFY_SOURCE -D$way $SRC -o $way; done
// START: ./CONTEXT && ./JUMP && ./STRING && ./ASSEMBLY
// EXPECT: path few;repeat;descend;suspend;wake 24
// EXPECT: path many;repeat;descend;suspend;wake 56
// EXPECT: path few;repeat;step 24
// EXPECT: path many;repeat;step 56
// EXPECT: edge main resume 96

#include <setjmp.h>
#include <string.h>
#include <ucontext.h>

#define NOINLINE __attribute__((noinline))

enum { COUNT = 4, SIZE = 1 << 16 };
static _Alignas(16) char stack[SIZE];
static struct {
  ucontext_t context;
  jmp_buf place;
  void *top;
  int has_started, has_ended;
  // The copy is not aligned as the stack is.
  char odd, saved[SIZE];
} all[COUNT], *self;
static ucontext_t home;
static jmp_buf home_place;
volatile int sink, rounds[] = {3, 7};

static void copy(void *to, const void *from) {
#ifdef STRING
  unsigned long words = SIZE / 8;
  __asm__ volatile("rep movsq" : "+D"(to), "+S"(from), "+c"(words)::"memory");
#else
  memcpy(to, from, SIZE);
#endif
}

#ifdef ASSEMBLY
// With neither a size nor an unwind table, so the rewriter never reads it.
void switch_stacks(void **from, void *to);
__asm__(".pushsection .text; .globl switch_stacks; switch_stacks:"
        ".irp r, rbx, rbp, r12, r13, r14, r15; push %\\r; .endr;"
        "mov %rsp, (%rdi); mov %rsi, %rsp;"
        ".irp r, r15, r14, r13, r12, rbp, rbx; pop %\\r; .endr;"
        "ret; .popsection");
static void *home_top;
#endif

NOINLINE void wake(void) { sink++; }
NOINLINE void step(void) { sink++; }

NOINLINE void suspend(void) {
#ifdef JUMP
  if (!setjmp(self->place))
    longjmp(home_place, 1);
#elif defined(ASSEMBLY)
  switch_stacks(&self->top, home_top);
#else
  swapcontext(&self->context, &home);
#endif
  wake();
  sink++;
}

NOINLINE void descend(void) {
  suspend();
  sink++;
}

NOINLINE void repeat(int times) {
  for (int i = 0; i < times; i++) {
    descend();
    step();
  }
  self->has_ended = 1;
#ifdef ASSEMBLY
  switch_stacks(&self->top, home_top);
#endif
}

NOINLINE void few(void) { repeat(rounds[0]); }
NOINLINE void many(void) { repeat(rounds[1]); }

NOINLINE void resume(int number) {
  self = &all[number];
  if (!self->has_started++) {
#ifdef ASSEMBLY
    void **end = (void **)(stack + SIZE);
    end[-2] = number % 2 ? many : few;
    self->top = end - 8;
#else
    getcontext(&self->context);
    self->context.uc_stack = (stack_t){stack, 0, SIZE};
    self->context.uc_link = &home;
    makecontext(&self->context, number % 2 ? many : few, 0);
#endif
  } else {
    copy(stack, self->saved);
  }
#ifdef JUMP
  volatile int is_back = 0;
  getcontext(&home);
  if (!is_back++ && !setjmp(home_place)) {
    if (self->has_started > 1)
      longjmp(self->place, 1);
    setcontext(&self->context);
  }
#elif defined(ASSEMBLY)
  switch_stacks(&home_top, self->top);
#else
  swapcontext(&home, &self->context);
#endif
  copy(self->saved, stack);
}

int main(void) {
  for (int round = 0; round <= rounds[1]; round++)
    for (int i = 0; i < COUNT; i++)
      if (!all[i].has_ended)
        resume(i);
}
