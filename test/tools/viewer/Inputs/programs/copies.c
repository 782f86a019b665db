// With REVISED, half of the work moves to a copy, named as gcc names them, and
// "real" does more. "leaf" is called from two lines.

#define APART __attribute__((noinline))
#define LOOP(rounds)                                                           \
  for (int i = 0; i < (rounds); i++)                                           \
  sink = i

static volatile int sink;

APART void leaf(int rounds) { LOOP(rounds); }
APART void real(int rounds) { LOOP(rounds); }
APART void work(int rounds) { LOOP(rounds); }

#ifdef REVISED
APART void copy(int rounds) __asm__("work.constprop.0");
void copy(int rounds) { LOOP(rounds); }
#endif

int main(void) {
  leaf(100);
  leaf(300);
  work(100000);
#ifdef REVISED
  copy(100000);
  real(2000);
#else
  work(100000);
  real(1000);
#endif
}
