// Where profiles go, and what a mistake in an option does.
//
// RUN: %scratch && footfall-cc %s -o prog
//
// RUN: FOOTFALL_OPTIONS=output=deep/er/ ./prog && ls deep/er/prog.*.0.footfall | count 1
// RUN: OMPI_COMM_WORLD_RANK=7 FOOTFALL_OPTIONS='--OUTPUT="a b/%%v-%%h-%%r-%%n.out"' ./prog
// RUN: test -f "a b/prog-$(uname -n)-7-0.out"
// RUN: footfall report --json 'a b' | grep '"rank":7'
// RUN: QUANTIFYOPTIONS=-filename-prefix=q/%%d ./prog && ls q | grep -E '^20[0-9]{6}.footfall$'
// RUN: QUANTIFYOPTIONS=-record-data=no FOOTFALL_OPTIONS='Record_Data output=wins/' ./prog && ls wins | count 1
// RUN: FOOTFALL_OPTIONS='record-data=no output=off/' ./prog && ls -A off | count 0
//
// RUN: FOOTFALL_OPTIONS=output=/dev/null ./prog 2>&1 | count 0 && test ! -e /dev/null.1
// RUN: FOOTFALL_OPTIONS=output=both/ ./prog fork && ls both | count 2
// RUN: FOOTFALL_OPTIONS='output=one/ record-child-process-data=no' ./prog fork && ls one | count 1
// RUN: footfall function work one | grep -E '^calls +1$'
//
// No file is overwritten, whatever it holds.
// RUN: echo precious > same.footfall
// RUN: for i in 1 2; do FOOTFALL_OPTIONS=output=same.footfall ./prog; done
// RUN: grep precious same.footfall && footfall function work same.1.footfall same.2.footfall | grep -E '^calls +2$'
//
// RUN: FOOTFALL_OPTIONS='recrod-data=no output=typo/ memory-budget=lots api-handler-signals=SIGKILL keep-last=16M' ./prog 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=footfall:
// RUN: ls typo | count 1
//
// CHECK: footfall: FOOTFALL_OPTIONS: unknown option 'recrod-data'; did you mean 'record-data'?
// CHECK: footfall: FOOTFALL_OPTIONS: memory-budget takes a size, such as 64M, not 'lots'
// CHECK: footfall: FOOTFALL_OPTIONS: api-handler-signals takes one or two signals

#include <sys/wait.h>
#include <unistd.h>

void work(void) {}

int main(int argc, char **argv) {
  if (argc > 1 && argv[1][0] && fork() != 0)
    wait(0);
  work();
}
