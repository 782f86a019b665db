// An amount is on the line of its call, at both granularities.
//
// RUN: %program pass clang gcc
// EXPECT: amount rows load 75

#include <footfall.h>
#define NOINLINE __attribute__((noinline))

static volatile int sink, ten = 10;

NOINLINE void load(void) {
  for (int i = 0; i < ten; i++)
    footfall_count("rows", 7); // AMOUNT: rows 70
  footfall_count("rows", 5);   // AMOUNT: rows 5
  sink++;
}

int main(void) {
  load();
  return 0;
}
