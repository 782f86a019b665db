// A square that is small at these sizes is found, and will lead at a larger one.
//
// RUN: %scratch
// RUN: footfall-cc -O1 --footfall-granularity=block %s -o prog
// RUN: for n in 100 200 400 800; do FOOTFALL_OPTIONS="output=$n/ heap" ./prog $n; done
// RUN: runs='800=800 100=100 200=200 400=400'
// RUN: footfall growth $runs --predict 100000 | FileCheck %s
//
// CHECK: At the sizes 100, 200, 400, 800, the total of cycles is of order n^2.
// CHECK: A n^2 n^2 {{.*}} dedupe dedupe.c:
// CHECK-NEXT: B n n {{.*}} parse
// CHECK-NEXT: C n n^2 {{.*}} main
// CHECK: trips self total trips at 800
// CHECK-NEXT: n^2 n^2 n^2 320k {{.*}} dedupe.c:[[#@LINE+43]] in dedupe
// CHECK-NEXT: n n n 4.00M {{.*}} in parse
// CHECK: n n n^2 800 {{.*}} dedupe.c:[[#@LINE+40]] in dedupe
// CHECK: At 100,000, expect about {{.*}} in all. dedupe will lead
//
// RUN: footfall growth $runs --predict 1000 | grep 'parse will lead'
// RUN: footfall growth $runs --metric allocated | grep ' n  *n .* main'
// RUN: footfall growth $runs --fail-above n^2 | grep Passed
// RUN: footfall growth $runs --fail-above n --focus parse | grep Passed
// RUN: status=0; footfall growth $runs --fail-above 'n log n' > out || status=$?; test $status = 1
// RUN: grep 'FAILED: the cost grows faster than n log n in dedupe.' out
//
// A cost that first shows at the largest size has no order, yet fails the gate.
// RUN: env FOOTFALL_OPTIONS=output=late/ LATE=1 ./prog 800
// RUN: not footfall growth 100=100 200=200 400=400 800=late --fail-above n^2 | grep 'FAILED: .* in late.'
//
// RUN: %refuses footfall growth 100=100 200=200 | grep 'runs at 3 sizes or more'
// RUN: %refuses footfall growth $runs 200=400 | grep 'the size 200 is given twice'
// RUN: %refuses footfall growth $runs 1600 | grep 'a run is SIZE=PATH'
// RUN: %refuses footfall growth $runs big=800 | grep "a size is a whole number above 0, not 'big'"
// RUN: %refuses footfall growth $runs --fail-above n^9 | grep "unknown value for --fail-above 'n^9'"
// RUN: %refuses footfall growth $runs --fail-above '' | grep -e --fail-above
// RUN: %refuses footfall growth $runs --metric rows | grep "100: the profile has no 'rows'"
// RUN: footfall-cc -O1 %s -o coarse && env FOOTFALL_OPTIONS=output=50/ ./coarse 50
// RUN: %refuses footfall growth $runs 50=50 | grep "50: the profile has no 'cycles'.*granularity"
// RUN: footfall-cc -O1 --footfall-granularity=block %S/../diff/Inputs/work.c -o other
// RUN: env FOOTFALL_OPTIONS=output=25/ ROUNDS=25 ./other
// RUN: %refuses footfall growth $runs 25=25 | grep '25 and 800 are of different programs'
// RUN: env FOOTFALL_OPTIONS=output=killed/ ROUNDS=25 CRASH=1 ./other || true
// RUN: %refuses footfall growth $runs 25=killed | grep 'is incomplete: killed/.*: the program was killed'

#include <stdlib.h>

static volatile int sink;

__attribute__((noinline)) int parse(int number) {
  for (int i = 0; i < 5000; i++)
    sink += i;
  return number * 7919;
}

__attribute__((noinline)) void dedupe(const int *items, int count) {
  for (int i = 0; i < count; i++)
    for (int j = 0; j < i; j++)
      sink += items[i] == items[j];
}

__attribute__((noinline)) void late(void) {
  for (int i = 0; i < 50000000; i++)
    sink = i;
}

int main(int argc, char **argv) {
  int count = atoi(argv[argc - 1]);
  int *items = malloc(count * sizeof(*items));
  for (int i = 0; i < count; i++)
    items[i] = parse(i);
  dedupe(items, count);
  free(items);
  if (getenv("LATE"))
    late();
}
