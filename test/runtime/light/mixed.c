// Light code and code with contexts call each other, in one module or in two.
// Each call is counted once.
//
// RUN: %scratch
// RUN: for pair in light,function function,light light,block block,light light,light; do \
// RUN:   footfall-cc -O2 -fPIC -DPART --footfall-granularity=${pair%%,*} -c %s -o part.o && \
// RUN:   footfall-cc -shared part.o -o part.so && \
// RUN:   for part in part.o ./part.so; do echo $pair $part && rm -f *.footfall && \
// RUN:     footfall-cc -O2 --footfall-granularity=${pair#*,} %s $part -o prog && ./prog && \
// RUN:     %holds TRUE || exit 1; done || exit 1; done
//
// TRUE: [named(name)[0]["calls"] for name in ("outer", "inner", "step")] == [10, 30, 30]
// TRUE: len(named("outer")) == 1 and callers("step") == {"inner"}
// TRUE: callers("outer") == {"main"} and callers("inner") == {"outer"}
// TRUE: total("outer") > 0.8 * whole() and own("step") > 0.8 * whole()

#include "../addresses/Inputs/work.h"

void outer(void (*visit)(void));

#ifdef PART
void outer(void (*visit)(void)) {
  for (volatile int i = 0; i < 3; i++)
    visit();
}
#else
static volatile int sink;
NOINLINE static void step(void) { WORK(MILLION); }
static void inner(void) { step(), sink++; }

int main(void) {
  for (volatile int i = 0; i < 10; i++)
    outer(inner);
}
#endif
