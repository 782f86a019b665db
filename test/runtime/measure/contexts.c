// An amount goes to the function that called footfall_count, be that a static
// leaf, a tail call or a callback. The call itself is in no report.
//
// RUN: %program pass clang gcc pass+timeline gcc+timeline
// EXPECT: metric rows 1370
// EXPECT: amount rows innermost 300 300
// EXPECT: amount rows tail 50 50
// EXPECT: amount rows middle 1000 1350
// EXPECT: amount rows main 20 1370
// EXPECT: metric visits 3
// EXPECT: amount visits compare 3 3
// EXPECT: amount visits innermost 0 0
// EXPECT: metric nothing 0
// EXPECT: metric large 18000000000000000000
// EXPECT: calls innermost 100
// EXPECT: calls middle 10
// EXPECT: absent footfall_count
//
// RUN: footfall replay %t/pass+timeline-block-O2 | FileCheck %s --implicit-check-not=footfall_count
// RUN: footfall replay %t/gcc+timeline-block-O2 | FileCheck %s --implicit-check-not=footfall_count
// CHECK: middle x10

#include <footfall.h>
#include <search.h>
#define NOINLINE __attribute__((noinline))

static volatile int sink, ten = 10;
static void *(*volatile find)(const void *, const void *, size_t *, size_t,
                              int (*)(const void *, const void *)) = lfind;

NOINLINE static void innermost(void) {
  footfall_count("rows", 3); // COUNT: 100
  sink++;
}

NOINLINE int tail(int amount) { return footfall_count("rows", amount); }

NOINLINE void middle(void) {
  for (int i = 0; i < ten; i++)
    innermost();
  footfall_count("rows", 100);
  sink = tail(5);
}

NOINLINE int compare(const void *key, const void *item) {
  return footfall_count("visits", key != item);
}

int main(void) {
  for (int i = 0; i < ten; i++)
    middle();
  size_t size = 3;
  find("", "abc", &size, 1, compare);
  footfall_count("nothing", 0);
  footfall_count("large", 9000000000000000000);
  footfall_count("large", 9000000000000000000);
  return !footfall_count("rows", 20);
}
