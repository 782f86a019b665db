// Edges out of an asm goto cannot be split, and here both lead to join points.
//
// RUN: %program pass clang gcc pass+timeline gcc+timeline
// EXPECT: edge choose odd 150
// EXPECT: edge choose even 150

#define NOINLINE __attribute__((noinline))

static volatile int sink;

NOINLINE void odd(void) { sink++; }
NOINLINE void even(void) { sink--; }

NOINLINE void choose(int i) {
  if (i == 1)
    goto is_odd;
  asm goto("testl $1, %0; jnz %l1" : : "r"(i) : "cc" : is_odd);
  even(); // COUNT: 150
  return;
is_odd:
  odd(); // COUNT: 150
  sink++;
}

int main(void) {
  for (int i = 0; i < 300; i++)
    choose(i);
}
