// Rethrows through a handler and an exception_ptr, and throws out of a callback.
//
// RUN: %program pass clang gcc pass+timeline gcc+timeline
// EXPECT: stdout caught 60
// EXPECT: calls relay 30
// EXPECT: edge relay note 30
// EXPECT: edge main note 60
// EXPECT: calls compare 30
// EXPECT: edge qsort compare 30

#include <cstdio>
#include <cstdlib>
#include <exception>
#define NOINLINE extern "C" __attribute__((noinline))

static volatile int sink, rounds = 30;

NOINLINE void note() { sink = sink + 1; }
NOINLINE void fail() { throw 1; }
NOINLINE int compare(const void *, const void *) { throw 2; }

NOINLINE void relay() {
  try {
    fail();
  } catch (...) {
    note(); // COUNT: 30
    throw;
  }
}

int main() {
  int caught = 0, pair[2] = {};
  for (int i = 0; i < 2 * rounds; i++) {
    try {
      try {
        if (i % 2)
          relay();
        else
          qsort(pair, 2, sizeof pair[0], compare);
      } catch (...) {
        std::rethrow_exception(std::current_exception());
      }
    } catch (int) {
      note(); // COUNT: 60
      caught++;
    }
  }
  std::printf("caught %d\n", caught);
}
