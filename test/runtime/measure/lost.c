// An amount that cannot be recorded makes the profile incomplete.
//
// RUN: %program
// EXPECT: stdout 0 1
// EXPECT: complete false

#include <footfall.h>
#include <stdio.h>
#include <string.h>

static char name[(1 << 20) + 2];

int main(void) {
  memset(name, 'x', sizeof name - 1);
  int too_long = footfall_count(name, 1);
  printf("%d %d\n", too_long, footfall_count("rows", 1));
  return 0;
}
