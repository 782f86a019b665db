// A function's time is divided among its lines and the functions inlined into
// it, and by caller, however it was built.
//
// RUN: %scratch
// RUN: for flags in -O2 '-O2 --footfall-granularity=block' '-O2 -g' -O0 \
// RUN:   '-O2 -static' '-O2 -fuse-ld=lld -no-pie' '-O2 -Wl,--build-id=none' \
// RUN:   '-O2 --footfall-mode=timeline'; do \
// RUN:   rm -f *.footfall; footfall-cc $flags %s -o prog && ./prog && \
// RUN:   %holds ALL && %holds ONE --focus only_first && %holds INLINED --inlined || exit 1; done
//
// RUN: gcc -O2 -g -fno-ipa-cp %s -o plain
// RUN: for granularity in function block; do \
// RUN:   rm -f *.footfall; FOOTFALL_CACHE=%t/cache footfall run --quiet --granularity $granularity ./plain && \
// RUN:   %holds ALL && %holds ONE --focus only_first && %holds INLINED --inlined || exit 1; done
// RUN: %holds COUNTED
//
// RUN: objcopy --only-keep-debug plain elsewhere.debug && strip plain
// RUN: footfall instrument --debug-file elsewhere.debug plain -o copy && strip copy
// RUN: rm *.footfall && ./copy && %holds ALL
//
// ALL: near(line("first"), 0.5 * own("work"), 0.25)
// ALL: near(line("second"), own("work") / 6, 0.4)
// ALL: near(line("inlined"), own("work") / 3, 0.3)
// ALL: line("first") + line("second") + line("inlined") <= own("work")
// ALL: line("first") + line("second") + line("inlined") > 0.97 * own("work")
// ALL: not notes
// ONE: line("first") > 0.97 * own("work") > 0
// ONE: line("second") + line("inlined") < 0.02 * own("work")
// INLINED: near(own("helper"), total("work") / 3, 0.3)
// INLINED: own("helper") == line("inlined") and callers("helper") == {"work"}
// COUNTED: near(rows("second")[0]["each_ns"] * rows("second")[0]["count"], line("second"), 1e-6)

#include "Inputs/work.h"

static volatile int sink;

__attribute__((always_inline)) static inline void helper(void) {
  WORK_BY(8, 2 * MILLION); // @inlined
}

// The rewriter counts each trip, which could take longer than a short one does.
NOINLINE void work(int is_first) {
  if (is_first) {
    WORK_BY(8, 3 * MILLION); // @first
  } else {
    WORK_BY(8, MILLION); // @second
    helper();
  }
}

NOINLINE void only_first(void) {
  work(1);
  sink++;
}

// It has left the stack by the time that its callee runs.
NOINLINE void the_rest(void) { work(0); }

int main(void) {
  for (int i = 0; i < 40; i++) {
    only_first();
    the_rest();
  }
}
