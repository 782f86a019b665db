// Time below a call into code without probes is divided among that code's
// functions, each with its module.
//
// RUN: %scratch
// RUN: gcc -O2 -g -fno-ipa-cp -fPIC -shared -DLIBRARY %s -o libplain.so
// RUN: for flags in -O2 '-O2 -fno-plt' '-O0 -fuse-ld=lld' '-O2 -Wl,-z,ibtplt'; do \
// RUN:   rm -f *.footfall; footfall-cc $flags %s -L. -lplain -Wl,-rpath,%t -o prog && \
// RUN:   ./prog && %holds NAMED && %holds LINES || exit 1; done
// RUN: footfall annotate hot | FileCheck %s
// RUN: footfall function hot | FileCheck %s --check-prefix=INNER --implicit-check-not='calls   0'
// RUN: footfall function shared | FileCheck %s --check-prefix=SHARED --implicit-check-not='a call'
// RUN: footfall export --format dot -o - | not grep -w '0 calls'
// RUN: %holds SKIPPED --hide entry
// RUN: %holds HIDDEN --collapse-module libplain.so
//
// Its functions need neither file.
// RUN: mv prog was-prog && mv libplain.so was.so && %holds NAMED
// RUN: mv was-prog prog && objcopy --only-keep-debug was.so libplain.debug
// RUN: objcopy --strip-all --add-gnu-debuglink=libplain.debug was.so libplain.so
// RUN: rm *.footfall && ./prog && %holds NAMED && %holds LINES
// RUN: rm libplain.debug && %holds STRIPPED
//
// RUN: cp was.so libplain.so && gcc -O2 %s -L. -lplain -Wl,-rpath,%t -o plain
// RUN: footfall instrument plain -o copy && rm *.footfall && ./copy && %holds NAMED
//
// NAMED: near(own("hot"), 0.75 * total("entry"), 0.15) and near(own("cold"), 0.25 * total("entry"), 0.4)
// NAMED: callers("hot") == callers("cold") == {"entry"}
// NAMED: named("entry")[0]["calls"] == 40 and named("hot")[0]["calls"] == 0
// NAMED: own("jumped_to") > 0.9 * total("jumps") > 0
// NAMED: own("pointed_to_inner") > 0.9 * total("pointed_to") > 0
// NAMED: own("bottom") > 0.8 * total("deep") > 0
// NAMED: own("callback") > 0.9 * total("calls_back") and "calls_back" in callers("callback")
// NAMED: {module(f) for f in ("entry", "hot", "jumps", "jumped_to", "bottom")} == {"libplain.so"}
// NAMED: module("memset") == module("usleep") == "libc.so.6" and own("memset") > 0.9 * total("memset")
// NAMED: callers("shared") == {"main", "uses_shared"}
// LINES: line("hot") > 0.95 * own("hot")
// HIDDEN: not named("hot") and own("entry") == total("entry") > 0
// SKIPPED: callers("hot") == {"main"}
// INNER: calls from libraries are not counted
// SHARED: calls 1{{$}}
// STRIPPED: own("entry") == total("entry") > 0 and module("entry") == "libplain.so"
// CHECK: {{[0-9.]+ ms .*}} WORK(3 * MILLION);

#include "Inputs/work.h"

#include <string.h>
#include <unistd.h>

#ifdef LIBRARY
static volatile int sink;

NOINLINE static void hot(void) {
  WORK(3 * MILLION); // @hot
}
NOINLINE static void cold(void) { WORK(MILLION); }
void entry(void) {
  hot();
  cold();
  sink++;
}

NOINLINE static void jumped_to(void) { WORK(MILLION + 1); }
void jumps(void) { jumped_to(); }

NOINLINE static void pointed_to_inner(void) { WORK(MILLION + 2); }
void pointed_to(void) {
  pointed_to_inner();
  sink++;
}

// No sample has enough of the stack to reach its caller.
NOINLINE static void bottom(void) { WORK(100 * MILLION); }
void deep(void) {
  volatile char large[20000];
  large[0] = 0;
  bottom();
  sink += large[0];
}

// Only the program's one call is counted, so it has no mean.
NOINLINE void shared(void) { WORK(MILLION + 3); }
void uses_shared(void) {
  shared();
  sink++;
}

void calls_back(void (*function)(void)) {
  function();
  sink++;
}
#else
void entry(void), jumps(void), pointed_to(void), deep(void), shared(void),
    uses_shared(void), calls_back(void (*)(void));

NOINLINE static void callback(void) { WORK(MILLION); }

static char block[1 << 20];
static volatile size_t size = sizeof block;
static void (*volatile pointer)(void) = pointed_to;

int main(void) {
  for (int i = 0; i < 40; i++) {
    entry();
    jumps();
    pointer();
    calls_back(callback);
    uses_shared();
  }
  shared();
  deep();
  for (int i = 0; i < 3000; i++)
    memset(block, i, size);
  usleep(20000);
  return block[size - 1] == 0;
}
#endif
