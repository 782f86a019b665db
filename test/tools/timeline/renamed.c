// A call under another name is recorded by its caller and by the runtime. It is
// one call all the same, as is one whose caller has no timeline probes.
//
// RUN: %scratch
// RUN: footfall-cc -O1 --footfall-mode=timeline -DCALLEE -c %s -o callee.o
// RUN: footfall-cc -O1 -DMIDDLE -c %s -o middle.o
// RUN: footfall-cc -O1 --footfall-mode=timeline %s callee.o middle.o -o prog
// RUN: ./prog && %python %S/Inputs/same_counts.py
// RUN: footfall replay | FileCheck %s --strict-whitespace
//
//      CHECK:s  main
// CHECK-NEXT:s    chosen x3
// CHECK-NEXT:s    middle
// CHECK-NEXT:s      work x2
// CHECK-NOT:{{.}}s

extern volatile int sink;
void picked(void), middle(void), work(void);

#if defined(CALLEE)
volatile int sink;
static void chosen(void) { sink++; }
static void (*resolve(void))(void) { return chosen; }
void picked(void) __attribute__((ifunc("resolve")));
void work(void) { sink--; }
#elif defined(MIDDLE)
void middle(void) {
  work();
  work();
  sink++;
}
#else
int main(void) {
  while (sink < 3)
    picked();
  middle();
  sink++;
}
#endif
