// Lines' times reach diff and the exports. They need the binary, unless merge has
// kept them; and a binary that has changed gives none.
//
// RUN: %scratch
// RUN: footfall-cc -O2 -DROUNDS=20 %s -o prog && FOOTFALL_OPTIONS=output=old.footfall ./prog
// RUN: footfall merge -o kept.footfall old.footfall
// RUN: footfall export --format callgrind -o out.callgrind old.footfall
// RUN: %holds TIMED old.footfall && %holds CALLGRIND out.callgrind
// RUN: footfall export --format pprof -o out.pb old.footfall && %holds PPROF out.pb
// RUN: footfall annotate --asm --json work old.footfall | FileCheck %s --check-prefix=ASM
//
// RUN: footfall-cc -O2 -DROUNDS=200 %s -o prog && FOOTFALL_OPTIONS=output=new.footfall ./prog
// RUN: %holds CHANGED old.footfall && %holds TIMED kept.footfall
// RUN: not footfall annotate --asm work old.footfall 2>&1 | grep 'prog has changed or gone'
// RUN: footfall diff --view lines kept.footfall new.footfall | FileCheck %s --check-prefix=DIFF
//
// RUN: footfall-cc -O2 -DROUNDS=20 -Wl,--build-id=none %s -o prog
// RUN: FOOTFALL_OPTIONS=output=bare.footfall ./prog && %holds TIMED bare.footfall
// RUN: touch prog && %holds CHANGED bare.footfall
//
// RUN: footfall-cc -O2 -DROUNDS=20 -s %s -o prog && FOOTFALL_OPTIONS=output=stripped.footfall ./prog
// RUN: %holds STRIPPED stripped.footfall
//
// TIMED: line("steady") > 2 * line("grows") > 0
// CALLGRIND: line("steady", "RunningNs") > 2 * line("grows", "RunningNs") > 0
// PPROF: line("steady", "cpu") > 2 * line("grows", "cpu") > 0
// CHANGED: line("steady") == 0 and own("work") > 0 and "has changed or gone" in notes
// STRIPPED: line("steady") == 0 and own("work") > 0
// ASM: "name":"work"
// ASM-SAME: "probe":true
// ASM-SAME: "text":"imul {{[^"]*}}","target":null,"probe":false,"calls":null,"metrics":{"time":
// DIFF: old time new delta ratio line
// DIFF-NEXT: outputs.c:[[@LINE+10]]

#include "Inputs/work.h"

#ifndef ROUNDS
#define ROUNDS 1
#endif

NOINLINE void work(void) {
  WORK(100 * MILLION);    // @steady
  WORK(ROUNDS * MILLION); // @grows
}

int main(void) { work(); }
