// Amounts follow stop, start, clear and save, and a merge changes none of them.
//
// RUN: %program pass gcc
// START: ./prog
// START: for set in *.footfall; do footfall report --json $set | grep -o '"rows":[0-9]\+' | head -1; done | xargs
// START: footfall merge -o all.footfall prog.*.footfall > /dev/null 2>&1 && rm prog.*.footfall
// EXPECT: stdout rows:2020 rows:0 rows:30000
// EXPECT: amount rows add 32020
// EXPECT: metric dropped 0
// EXPECT: files 1

#include <footfall.h>

__attribute__((noinline)) void add(int amount) {
  footfall_count("rows", amount);
}

static volatile int amounts[] = {1, 20, 300, 2000, 0, 30000};

int main(void) {
  footfall_count("dropped", 1);
  // One context, so that the same node serves throughout.
#pragma GCC unroll 1
  for (int step = 0; step < 6; step++) {
    add(amounts[step]);
    if (step == 0)
      footfall_clear();
    else if (step == 1)
      footfall_stop_recording();
    else if (step == 2)
      footfall_start_recording();
    else if (step < 5)
      footfall_save();
  }
  return 0;
}
