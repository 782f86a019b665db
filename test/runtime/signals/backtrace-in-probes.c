// Unwinds from signals that land anywhere, the probes' slow paths included. Each
// unwind must get all the way to main's caller.
//
// RUN: %program pass clang gcc pass+timeline gcc+timeline
// EXPECT: stdout lost 0

#include <execinfo.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>

enum { SIGNALS = 5000 };
static const struct itimerval soon = {.it_value = {.tv_usec = 20}};
static volatile int signals, lost, sink;
static void *bottom;

static void *outermost_frame(void) {
  void *frames[64];
  return frames[backtrace(frames, 64) - 1];
}

static void on_alarm(int sig) {
  lost += outermost_frame() != bottom;
  if (++signals < SIGNALS)
    setitimer(ITIMER_REAL, &soon, 0);
  sink = sig;
}

static void up(void) { sink++; }
static void down(void) { sink--; }
static void (*volatile steps[])(void) = {up, down};

static int compare(const void *a, const void *b) {
  steps[sink & 1]();
  return a < b;
}

int main(void) {
  int items[4] = {0};
  bottom = outermost_frame();
  signal(SIGALRM, on_alarm);
  setitimer(ITIMER_REAL, &soon, 0);
  while (signals < SIGNALS)
    qsort(items, 4, sizeof items[0], compare);
  printf("lost %d\n", lost);
}
