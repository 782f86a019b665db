// Counts metrics of its own, in two threads. The argument is how many joins each does.
#include <footfall.h>
#include <pthread.h>
#include <stdlib.h>

static volatile int Sink;

__attribute__((always_inline)) static inline void emit(int Rows) {
  footfall_count("bytes \"out\", <b>", 10UL * Rows);
}

__attribute__((noinline)) void scan(int Rows) {
  for (int I = 0; I < Rows; ++I)
    Sink += I;
  footfall_count("rows", Rows);
  emit(Rows);
}

__attribute__((noinline)) void join(int Rows) {
  scan(Rows);
  scan(2 * Rows);
  footfall_count("rows", 1);
  footfall_count("calls", 5);
}

static int Joins;

__attribute__((noinline)) void *work(void *Unused) {
  for (int I = 0; I < Joins; ++I)
    join(100);
  return Unused;
}

int main(int Count, char **Arguments) {
  Joins = Count > 1 ? (int)strtol(Arguments[1], NULL, 10) : 10;
  pthread_t Other;
  pthread_create(&Other, NULL, work, NULL);
  pthread_join(Other, NULL);
  work(NULL);
  scan(7);
  footfall_count("unused", 0);
  if (Count > 2)
    footfall_count(Arguments[2], 9);
}
