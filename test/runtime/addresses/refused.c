// Where perf_event_open is refused, even by death, all else is recorded. The
// report has one line on what is missing, and no figure that would need it.
//
// REQUIRES: root
// RUN: %scratch
// RUN: footfall-cc -O2 -static --footfall-granularity=block %s -o prog
// RUN: cc %S/Inputs/restricted.c -o restricted
// RUN: for how in errno kill; do rm -f *.footfall; \
// RUN:   ./restricted $how ./prog 2>&1 | count 0 && %holds ABSENT && %holds FILTERED || exit 1; done
// RUN: test $(footfall report | grep -c perf_event_open) = 1
// RUN: footfall annotate work | FileCheck %s --check-prefix=SOURCE
// RUN: footfall annotate --asm work | FileCheck %s --check-prefix=ASM
// RUN: footfall export --format pprof -o out.pb 2>&1 | not grep perf_event_open
//
// RUN: folder=$(mktemp -d -p /tmp) && cp prog $folder && chmod 777 $folder
// RUN: (cd $folder && %t/restricted locked ./prog); status=$?; \
// RUN:   %holds ABSENT $folder && %holds LOCKED $folder; \
// RUN:   status=$((status + $?)); rm -r $folder; test $status = 0
//
// RUN: rm *.footfall && FOOTFALL_OPTIONS=sample-addresses=no ./prog && %holds ABSENT && %holds OFF
//
// A call into a library has its module all the same, and is compared as a whole.
// RUN: footfall-cc -O2 %s -o prog && mkdir without with
// RUN: (cd without && ../restricted errno ../prog) && (cd with && ../prog)
// RUN: %holds MODULE without && %holds SPLIT with && %holds MIXED with without
// RUN: footfall diff --all --json without with | not grep '"random"'
//
// ABSENT: named("work")[0]["calls"] == 20 and own("work") > 0 and len(report["processes"]) == 2
// ABSENT: report["complete"] and "kernel" not in metrics and "page-faults" not in metrics
// ABSENT: "running" not in rows("work")[0]["metrics"] and rows("work")[0]["count"] == 20
// FILTERED: notes.startswith("No time by line") and "seccomp" in notes
// LOCKED: "ulimit -l" in notes
// OFF: not notes
// MODULE: module("rand") == "libc.so.6" and own("rand") == total("rand") > 0
// SPLIT: own("rand") < total("rand") and total("random") > 0
// MIXED: "sampled in only" in notes
// SOURCE: count cycles share
// SOURCE: No time by line
// ASM: 20 refused.c:{{[0-9]+}} WORK(
// ASM: imul
// ASM: No time by line

#include "Inputs/work.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

NOINLINE void work(void) {
  WORK(2 * MILLION); // @work
}

int main(void) {
  pid_t child = fork();
  for (int i = 0; i < 10; i++)
    work();
  for (int i = 0; i < 4 * MILLION; i++)
    rand();
  return child && wait(0) != child;
}
