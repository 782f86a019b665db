// Chains of ten million calls that only the optimiser makes into jumps: direct,
// through a pointer, behind a merged return, and through code without probes.
// Any that became an ordinary call would overflow the stack.
//
// RUN: %program pass clang pass+timeline clang+timeline
// RUN: %program pass+coarse
// LEVELS: -O2
// BUILD: $PLAIN -O2 -DPLAIN -c $SRC -o plain.o
// BUILD: $CC $CFLAGS $SRC plain.o -o prog
// EXPECT: edge is_even is_odd 5000000
// EXPECT: edge is_odd is_even 5000000
// EXPECT: edge by_pointer by_pointer 10000000
// EXPECT: edge left right 5000000
// EXPECT: edge make_pair pass_pair 10000000
// EXPECT: calls bounce 10000001
// EXPECT: edge bounce plain_hop 10000000

#define NOINLINE __attribute__((noinline))
#define MUSTTAIL __attribute__((musttail))

long bounce(long n);

#ifdef PLAIN
long plain_hop(long n) { return bounce(n); }
#else
long plain_hop(long n);
static volatile long sink, depth = 10000000;

int is_odd(long n);
NOINLINE int is_even(long n) { return n == 0 ? 1 : is_odd(n - 1); }
NOINLINE int is_odd(long n) { return n == 0 ? 0 : is_even(n - 1); }

static void (*volatile next)(long);
NOINLINE static void by_pointer(long n) {
  if (n)
    next(n - 1);
}

static void right(long n);
NOINLINE static void left(long n) {
  if (n == 0)
    sink = 1;
  else
    right(n - 1);
}
NOINLINE static void right(long n) {
  sink = n;
  left(n - 1);
}

struct pair {
  long first, second;
};
struct pair make_pair(long n);
NOINLINE struct pair pass_pair(long n) { return make_pair(n - 1); }
NOINLINE struct pair make_pair(long n) {
  sink = n;
  if (n)
    MUSTTAIL return pass_pair(n);
  return (struct pair){sink, depth};
}

NOINLINE long bounce(long n) { return n ? plain_hop(n - 1) : 0; }

int main(void) {
  next = by_pointer;
  next(depth);
  left(depth);
  return !is_even(depth) + (make_pair(depth).second != depth) +
         (bounce(depth) != 0);
}
#endif
