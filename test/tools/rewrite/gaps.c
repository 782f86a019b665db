// Most frames get a gap that holds their node. No program can tell: not by its
// arguments on the stack, its return addresses or its frame pointers.
//
// RUN: %program clang gcc
// RUN: env MORE_CFLAGS=-fno-omit-frame-pointer %program gcc
// BUILD: $CC $CFLAGS -Wa,-I$INPUTS $SRC $INPUTS/gaps.s -o prog
// EXPECT: edge biased note 1
// EXPECT: edge untold note 1
// EXPECT: edge strays note 2
// EXPECT: edge seventh note 1
// EXPECT: edge letter note 1
// EXPECT: edge variadic note 1
// EXPECT: edge in_child note 2
// EXPECT: calls descend 1001
// EXPECT: calls reads_chain 1

#include <assert.h>
#include <stdarg.h>
#include <stdint.h>
#include <sys/wait.h>
#include <unistd.h>
#define NOINLINE __attribute__((noinline))

struct table {
  unsigned char items[32];
};
long spills_biased(long, struct table), pushes_biased(long, struct table);
long pops_biased(long, struct table);
long biased(long, struct table), untold(long), strays(long), reads_chain(void);
long save_context(void (*)(void *)), takes_odd_result(void);
long chain_through_pointer(long, long (*)(void));
void take_apart(void *);

static volatile long sink, one = 1;

NOINLINE void note(void) { sink++; }

NOINLINE long seventh(long a, long b, long c, long d, long e, long f, long g) {
  note();
  return a + b + c + d + e + f + g * 10;
}

NOINLINE int letter(struct table t, long which) {
  note();
  return t.items[which - '\n'];
}

// Its caller may leave out the first argument on the stack, which is unused.
NOINLINE int after_unused(long a, long b, long c, long d, long e, long which,
                          long unused, struct table t) {
  (void)unused;
  volatile char room[128];
  room[0] = (char)(a + b + c + d + e);
  note();
  return t.items[which - 'a'] + room[0];
}

NOINLINE long variadic(int count, ...) {
  va_list rest;
  va_start(rest, count);
  long sum = 0;
  while (count--)
    sum += va_arg(rest, long);
  va_end(rest);
  note();
  return sum;
}

NOINLINE void *by_frame_pointer(void) {
  void *const *frame = (void *const *)__builtin_frame_address(0);
  note();
  return frame[1] == __builtin_return_address(0) ? frame[1] : 0;
}

// Returns the bytes that each level takes.
NOINLINE uintptr_t descend(long levels, uintptr_t above) {
  uintptr_t here = (uintptr_t)__builtin_frame_address(0);
  uintptr_t size = levels ? descend(levels - 1, here) : above - here;
  sink++;
  return size;
}

NOINLINE pid_t in_child(void) {
  pid_t child = fork();
  note();
  return child;
}

int main(void) {
  struct table t = {{[3] = 33, [5] = 55}};
  t.items[0] = one;
  assert(biased(24 + 3, t) == 33 && letter(t, '\n' + 4 + one) == 55);
  assert(after_unused(0, 0, 0, 0, one, 'a' + 4 + one, 0, t) == 56);
  assert(spills_biased(32 + 3, t) == 33 && pushes_biased(32 + 3, t) == 33);
  assert(pops_biased(32 + 3, t) == 33);
  assert(seventh(one, one, one, one, one, one, one + 1) == 26);
  assert(variadic(8, 1L, 1L, 1L, 1L, 1L, 1L, 10L, 100L) == 116);
  assert(untold(4) == 4 && save_context(take_apart) == 7);
  assert(strays(0) == 5 && strays(2) == 6 && by_frame_pointer());
  assert(chain_through_pointer(8, reads_chain) == 8 && takes_odd_result() == 9);
  assert(descend(1000 * one, 0) <= 64);

  int status = 0;
  if (in_child())
    assert(wait(&status) > 0 && !status);
}
