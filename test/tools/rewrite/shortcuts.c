// A direct call has no probes in its callee until that makes a call of its own.
// It is counted once all the same, beside the other ways into the function.
//
// RUN: %program clang gcc gcc+coarse
// BUILD: $CC $CFLAGS -Wa,-I$INPUTS $SRC $INPUTS/elsewhere.c $INPUTS/shortcuts.s -o prog
// EXPECT: calls sometimes 30
// EXPECT: edge main sometimes 30
// EXPECT: edge sometimes rare 3
// EXPECT: edge descend descend 9
// EXPECT: calls descend 11
// EXPECT: edge order difference 2
// EXPECT: edge lfind order 1
// EXPECT: calls difference 2
// EXPECT: calls handler 2001
// EXPECT: edge main handler 1001
// EXPECT: edge main hidden_leaf 5
// EXPECT: edge through hidden_leaf 1
// EXPECT: top calls handler
// EXPECT: edge sign_or_call rare 1
// EXPECT: edge backwards rare 1
// EXPECT: edge main caught 10
// EXPECT: edge loops_then_calls rare 2

#include <assert.h>
#include <search.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>
#define NOINLINE __attribute__((noinline))

int hidden_leaf(int), through(int), sign_or_call(int), backwards(int);
long loops_then_calls(long);
__attribute__((returns_twice)) int save(long *);
void restore(long *);
static volatile int sink, ten = 10;

NOINLINE void rare(void) { sink++; }

NOINLINE void sometimes(int n) {
  if (n % 10 == 7)
    rare();
  sink++;
}

NOINLINE void descend(int levels) {
  if (levels)
    descend(levels - 1);
  sink++;
}

NOINLINE int difference(int a, int b) { return a - b + sink * 0; }

// A callback that ends in a jump to a function with a shortcut.
NOINLINE int order(const void *a, const void *b) {
  return difference(*(const int *)a, *(const int *)b);
}

// It interrupts itself, while the cursor is at the slot of a call to it.
NOINLINE void handler(int signal) {
  static int process;
  long result = SYS_kill;
  if (signal < 0)
    process = -signal;
  else if (!signal)
    asm volatile("syscall"
                 : "+a"(result)
                 : "D"(process), "S"(SIGUSR1)
                 : "rcx", "r11", "memory");
}

NOINLINE void caught(void) { sink++; }

int main(void) {
  void (*volatile pointers[])(int) = {sometimes, descend, handler};
  for (int i = 0; i < 2 * ten; i++)
    sometimes(i);
  for (int i = 0; i < ten; i++)
    pointers[0](i);
  descend(ten / 2);
  pointers[1](4);

  int one = 1;
  size_t count = 1;
  assert(lfind(&one, &one, &count, sizeof(one), order) && !order(&one, &one));

  signal(SIGUSR1, handler);
  pointers[2](-getpid());
  for (int i = 0; i < 100 * ten; i++)
    handler(sink * 0);

  for (int i = 0; i < ten / 2; i++)
    assert(hidden_leaf(i) == i + 1);
  assert(through(1) == 4);

  assert(sign_or_call(-5) == -1 && sign_or_call(0) == 0);
  assert(sign_or_call(5) == 1 && backwards(0) == 0 && backwards(1) == 1);
  assert(loops_then_calls(3) == 6 && loops_then_calls(250) == 31375);

  long saved[3];
  for (volatile int i = 0; i < ten; i++)
    save(saved) ? caught() : restore(saved);
}
