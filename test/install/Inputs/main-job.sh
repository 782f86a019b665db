#!/bin/sh
# Does the main jobs in the current directory, with the Footfall that is on PATH.
set -eux
cat >hello.c <<'END'
#include <footfall.h>
static volatile int sink;
__attribute__((noinline)) void work(void) { sink++; }
int main(void) { work(); work(); return !footfall_is_recording(); }
END
profiled() {
  footfall function work | grep -E '^calls +2$'
  rm ./*.footfall
}

footfall-cc -O2 --footfall-granularity=block hello.c -o prog
./prog
footfall annotate work | grep -E '^ +2 .*sink\+\+'
profiled
footfall-c++ -static -x c++ hello.c -o prog
./prog
profiled
footfall-link hello.c -o prog
./prog
profiled

sed -i 's/#include.*//; s/!footfall_is_recording()/0/' hello.c
gcc hello.c -o plain
footfall instrument plain -o prog
./prog
profiled
XDG_CACHE_HOME=$PWD/cache footfall run --quiet -- ./plain
profiled
