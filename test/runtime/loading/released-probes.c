// An object from the first release of the pass links and counts beside new ones.
// Never remake Inputs/released.s.
//
// RUN: %program
// BUILD: $CC $CFLAGS $SRC $INPUTS/released.s -o prog
// EXPECT: edge main old_caller 1000
// EXPECT: edge old_caller old_leaf 500
// EXPECT: edge old_caller new_leaf 500
// EXPECT: edge old_caller from_new 1000
// EXPECT: edge from_new old_leaf 1000
// EXPECT: calls old_leaf 1500
// EXPECT: calls from_new 1000

void old_leaf(volatile int *counter);
void old_caller(void (*target)(volatile int *), volatile int *counter);

void new_leaf(volatile int *counter) { ++*counter; }
void from_new(volatile int *counter) { old_leaf(counter); }

int main(void) {
  volatile int counter = 0;
  for (int i = 0; i < 1000; i++)
    old_caller(i % 2 ? old_leaf : new_leaf, &counter);
  return counter != 2000;
}
