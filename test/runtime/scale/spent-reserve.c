// Once a small budget is spent, no context earns a node, however hot it is.
//
// RUN: %program pass
// LEVELS: -O2
// START: FOOTFALL_OPTIONS=memory-budget=1 ./prog
// START: footfall report --view tree --limit 100 . | grep ' fourth ' >rows
// START: ! grep -v coarse rows
// NOT LIGHT: it is about the budget
// EXPECT: complete false
// EXPECT: calls fourth 1000000

#define NOINLINE __attribute__((noinline))

static volatile long sink;

NOINLINE void fourth(void) { sink++; }
NOINLINE void third(void) { fourth(), sink++; }
NOINLINE void second(void) { third(), sink++; }
NOINLINE void first(void) { second(), sink++; }

int main(void) {
  for (int i = 0; i < 1000000; i++)
    first();
}
