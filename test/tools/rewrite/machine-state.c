// Probes keep the flags, the registers and the red zone.
//
// RUN: %program gcc
// BUILD: $CC $CFLAGS -Wa,-I$INPUTS $SRC $INPUTS/state.s --footfall-exclude=takes_chain -o prog
// EXPECT: calls three_way 49
// EXPECT: calls carry_on 2
// EXPECT: calls crowded 2
// EXPECT: calls late_frame 3
// EXPECT: edge keeps middle 1
// EXPECT: edge keeps_far far_middle 1
// EXPECT: edge passes_chain takes_chain 1
// EXPECT: unprobed takes_chain

#include <assert.h>

int three_way(int, int), carry_on(unsigned long *, long);
long crowded(long), late_frame(int), keeps(long), keeps_far(long),
    gives_chain(long);

int main(void) {
  for (int a = -3; a <= 3; a++)
    for (int b = -3; b <= 3; b++)
      assert(three_way(a, b) == (a < b ? 2 : a > b));

  unsigned long words[] = {-1, -1, 4, 7};
  assert(carry_on(words, 4) == 0 && carry_on(words, 0) == 1);
  assert(words[1] == 0 && words[2] == 5 && words[3] == 7);

  assert(crowded(0) == 157 && crowded(1) == 156);
  for (int n = -1; n <= 1; n++)
    assert(late_frame(n) == 42);
  assert(keeps(5) == 15 && keeps_far(5) == 15);
  assert(gives_chain(99) == 99);
}
