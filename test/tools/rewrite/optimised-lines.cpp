// GCC's optimiser scatters a line's code, and its handlers have few rows of
// their own. Counts are still those of the source.
//
// RUN: %program gcc
// EXPECT: calls check 100

#include <cstdlib>

volatile int sink, rounds = 100;

struct Guard {
  ~Guard() { sink = 0; }
};

__attribute__((noinline)) static void check(int n) {
  if (n % 4 == 0)  // COUNT: 100
    throw n;       // COUNT: 25
  if (n % 10 == 1) // COUNT: 75
    throw 0.5;     // COUNT: 10
}

static void attempt(int n) {
  try {
    Guard guard;
    check(n); // COUNT: 100
    sink = 1; // COUNT: 65
  } catch (int caught) {
    sink = caught;       // COUNT: 25
    if (caught % 8 == 0) // COUNT: 25
      throw;             // COUNT: 13
  }
}

static void finish(int n) {
  sink = n;     // COUNT: 1
  std::exit(0); // COUNT: 1
}

// The product is worked out before the loop, and used in it.
__attribute__((noinline)) static void hoists(int a, int b) {
  for (int i = 0; i < rounds; i++) {
    sink = i; // COUNT: 100
    if (sink < 0)
      sink = a * b + i; // COUNT: 0
    if (sink % 5 == 0)
      sink = a * b - 7; // COUNT: 20
  }
}

int main() {
  hoists(sink, rounds);
  for (int n = 0; n < rounds; n++) {
    try {
      attempt(n); // COUNT: 100
    } catch (int) {
      sink = 2; // COUNT: 13
    } catch (...) {
      sink = 3; // COUNT: 10
    }
  }
  finish(rounds); // COUNT: 1
}
