// A C library may clear the vector registers in any function that the runtime
// calls, as one built for x86-64-v3 does. A stand-in does so in all of them.
//
// RUN: %program pass clang gcc pass+timeline gcc+timeline
// REQUIRES: avx
// BUILD: $PLAIN -DPLAIN -mavx -shared -fPIC $SRC -o clearing.so
// BUILD: $CC $CFLAGS -mavx -DUNIT -c $SRC -o sum.o
// BUILD: $CC $CFLAGS -mavx -pthread $SRC sum.o -o prog
// START: LD_PRELOAD=./clearing.so FOOTFALL_OPTIONS=use-tsc=no ./prog
// EXPECT: stdout 1111 1111 1111

#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

typedef double vector __attribute__((vector_size(32)));
double sum(vector v);

#if defined(PLAIN)
#define CLEARING(name)                                                         \
  static long (*next_##name)(long, long);                                      \
  long clearing_##name(long a, long b) __asm__(#name);                         \
  long clearing_##name(long a, long b) {                                       \
    if (!next_##name)                                                          \
      next_##name = (long (*)(long, long))dlsym(RTLD_NEXT, #name);             \
    __asm__ volatile("vzeroall");                                              \
    return next_##name(a, b);                                                  \
  }
CLEARING(pthread_setspecific)
CLEARING(clock_gettime)
#elif defined(UNIT)
double sum(vector v) { return v[0] + v[1] + v[2] + v[3]; }
#else
static volatile double one = 1;
static double (*volatile pointer)(vector) = sum;

int main(void) {
  vector v = {one, 10 * one, 100 * one, 1000 * one};
  double direct = sum(v), indirect = pointer(v);
  printf("%g %g %g\n", direct, indirect, sum(v));
}
#endif
