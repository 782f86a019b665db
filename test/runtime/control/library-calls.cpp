// Several calls to one library function share a stub. Each is still counted at its
// own site, and can throw, call back, or be a tail call.
//
// RUN: %program pass pass+timeline
// EXPECT: stdout 3 0.5
// EXPECT: edge sort_twice qsort 6
// EXPECT: edge sort_once qsort 3
// EXPECT: edge qsort compare 9
// EXPECT: edge fail __cxa_throw 3
// EXPECT: edge main strtod 3
// EXPECT: unprobed qsort

#include <cstdio>
#include <cstdlib>
#define NOINLINE extern "C" __attribute__((noinline))

static int pair[2];
static volatile int rounds = 3;

NOINLINE int compare(const void *a, const void *b) { return a < b; }

NOINLINE void sort_once() { std::qsort(pair, 2, sizeof(int), compare); }

NOINLINE void sort_twice() {
  std::qsort(pair, 2, sizeof(int), compare);
  std::qsort(pair, 2, sizeof(int), compare);
}

NOINLINE void fail(int how) {
  if (how == 0)
    throw 1;
  if (how == 1)
    throw 'c';
  throw 1.0;
}

int main() {
  int caught = 0;
  for (int i = 0; i < rounds; i++) {
    sort_once();
    sort_twice();
    try {
      fail(i);
    } catch (...) {
      caught++;
    }
  }
  std::printf("%d %g\n", caught,
              std::strtod("4", nullptr) / std::strtod("2", nullptr) /
                  std::strtod("4.0", nullptr));
}
