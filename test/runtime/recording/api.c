// The whole API. The same source builds and runs with a plain compiler.
//
// RUN: %scratch && footfall-cc -O2 --footfall-granularity=block -Wall -Werror %s -o prog
// RUN: ./prog | FileCheck %s --check-prefix=RETURNS
// RUN: ls *.footfall out/*.footfall | count 3
// RUN: footfall report prog.*.0.footfall | FileCheck %s --check-prefix=FIRST
// RUN: footfall report out/named.footfall | FileCheck %s --check-prefix=SECOND --implicit-check-not=Note
// RUN: footfall function work prog.*.2.footfall | FileCheck %s --check-prefix=THIRD
// RUN: footfall annotate api.c . | FileCheck %s --check-prefix=LINES
//
// RUN: gcc -std=c99 -Wall -Wextra -pedantic -Werror -I%build/include %s -o plain
// RUN: ./plain | FileCheck %s --check-prefix=PLAIN
// RUN: clang++ -x c++ -Wall -Werror -I%build/include %s -o plain && ./plain | FileCheck %s --check-prefix=PLAIN
//
// RETURNS: 1 1 1 0 1 1 9 0 1 1 1 1
// PLAIN: 0 0 0 0 0 0 0 0 0 0 0 0
// FIRST: saved this set
// FIRST: Note: first set
// FIRST: 25 {{.*}} work
// SECOND: 300 {{.*}} work
// THIRD: calls 4,000
// THIRD: 4,000 {{.*}} repeat at api.c
// LINES: {{^ *}}4,325 {{.*}} work(); /* counted */

#include <footfall.h>
#include <stdio.h>

static volatile int sink, results[12];

__attribute__((noinline)) void work(void) { sink++; }

__attribute__((noinline)) void repeat(int times) {
  while (times--)
    work(); /* counted */
}

int main(void) {
  repeat(1000);
  results[0] = footfall_clear();
  repeat(20);
  results[1] = footfall_is_recording();
  results[2] = footfall_stop_recording();
  repeat(1000);
  results[3] = footfall_is_recording();
  results[4] = footfall_start_recording();
  results[5] = footfall_start_recording();
  repeat(5);
  results[6] = footfall_annotate("first set");
  results[7] = footfall_annotate(0);
  results[8] = footfall_save();
  results[9] = footfall_save(); /* Empty, and so not written. */
  repeat(300);
  results[10] = footfall_save_to("out/named.footfall");
  repeat(4000);
  results[11] = footfall_count("rows", 1);
  for (int i = 0; i < 12; i++)
    printf("%d ", results[i]);
  return 0;
}
