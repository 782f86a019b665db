// The slow paths keep every register. The functions here promise their callers
// that, and each is new to its call site, so each takes a slow path.
//
// RUN: %program pass clang pass+timeline clang+timeline
// EXPECT: stdout changed 0
// EXPECT: calls keeper 2

#include <stdio.h>
#include <string.h>

static volatile int sink;
static void touch(void) { sink++; }
static void (*volatile next)(void) = touch;

__attribute__((preserve_all)) void keeper(void) { sink++; }

#define EACH(M)                                                                \
  M(rax, 0)                                                                    \
  M(rcx, 1)                                                                    \
  M(rdx, 2)                                                                    \
  M(rsi, 3)                                                                    \
  M(rdi, 4)                                                                    \
  M(r8, 5) M(r9, 6) M(r10, 7) M(xmm0, 8) M(xmm1, 9) M(xmm7, 10) M(xmm15, 11)
#define LOAD(reg, i) "movq 8*" #i "(%%rbx), %%" #reg "\n"
#define STORE(reg, i) "movq %%" #reg ", 8*" #i "(%%rbx)\n"
#define CLOBBER(reg, i) #reg,

int main(void) {
  int changed = 0;
  for (int round = 0; round < 2; round++) {
    long before[12] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}, after[12];
    memcpy(after, before, sizeof after);
    asm volatile(EACH(LOAD) "call keeper\n" EACH(STORE)
                 :
                 : "b"(after)
                 : EACH(CLOBBER) "r11", "memory", "cc");
    changed += memcmp(before, after, sizeof after) != 0;
    next();
  }
  printf("changed %d\n", changed);
}
