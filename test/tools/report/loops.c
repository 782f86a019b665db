// Trip counts and branch ratios, however the compiler lays a loop out.
//
// RUN: %scratch
// RUN: footfall-cc -O0 --footfall-granularity=block %s -o prog && ./prog
// RUN: footfall annotate loops | FileCheck %s --check-prefixes=CHECK,PLAIN
// RUN: footfall-cc -O1 --footfall-granularity=block %s -o prog && ./prog
// RUN: footfall annotate loops | FileCheck %s
// RUN: gcc -O0 -g %s -o plain && footfall run --quiet --granularity block ./plain
// RUN: footfall annotate loops | FileCheck %s --check-prefixes=CHECK,PLAIN

volatile int sink, rows = 5, columns = 12;

__attribute__((noinline)) void loops(void) {
  for (int row = 0; row < rows; row++)
    for (int column = 0; column < columns; column++)
      if (column % 4 == 0)
        sink = row;
  int left = 7;
  do {
    sink = left;
  } while (--left > rows);
  while (left < columns && sink)
    left++;
}

int main(void) { loops(); }

// CHECK: row++) [1 loop of 5 trips]
// CHECK-NEXT: column++) [5 loops of 12 trips]
// CHECK-NEXT: == 0) [75% to {{[0-9]+}}, 25% to 17]
// CHECK: > rows); [1 loop of 2 trips]
// PLAIN: && sink) [1 loop of 7 trips]
