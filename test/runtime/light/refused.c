// Where no stack can be sampled, calls are still counted, and no time is shown.
//
// RUN: %scratch && footfall-cc -O2 --footfall-granularity=light %s -o prog
// RUN: cc %S/../addresses/Inputs/restricted.c -o restricted
// RUN: ./restricted errno ./prog && %holds COUNTS && %holds FILTERED
// RUN: for view in flat tree bottom-up graph threads modules; do \
// RUN:   footfall report --view $view > out && grep -q 'No time' out && not grep ' running' out || exit 1; done
// RUN: rm *.footfall && FOOTFALL_OPTIONS=sample-addresses=no ./prog && %holds COUNTS && %holds OFF
//
// COUNTS: named("work")[0]["calls"] == 20 and callers("work") == {"main"}
// COUNTS: "time" not in metrics and named("work")[0]["self_ns"] is None
// FILTERED: notes.startswith("No time") and "seccomp" in notes
// OFF: "sample-addresses=no" in notes

#include "../addresses/Inputs/work.h"

NOINLINE void work(void) { WORK(MILLION); }

int main(void) {
  for (volatile int i = 0; i < 20; i++)
    work();
}
