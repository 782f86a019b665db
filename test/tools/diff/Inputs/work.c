// Does as many rounds as ROUNDS says, and then dies if CRASH is set.

#include <poll.h>
#include <signal.h>
#include <stdlib.h>

volatile long sink;

__attribute__((noinline)) void mix(long value) {
  long square = value * value;
  sink = sink + square;
  sink = sink ^ value;
}

__attribute__((noinline)) void shuffle(long value) {
  long half = value / 2;
  sink = sink - half;
  sink = sink | value;
}

__attribute__((noinline)) void work(long rounds) {
  for (long i = 0; i < rounds; i++) {
    mix(i);
    shuffle(i);
  }
}

int main(void) {
  work(atol(getenv("ROUNDS")));
  if (getenv("NAP"))
    poll(0, 0, atoi(getenv("NAP")));
  if (getenv("CRASH"))
    raise(SIGKILL);
  return getenv("FAIL") != NULL;
}
