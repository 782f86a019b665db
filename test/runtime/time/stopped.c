// Time for which the process was stopped is not given to the function that was
// running. The program computes until it has been stopped and continued.
//
// RUN: %program pass gcc
// EXPECT: more totals.excluded_ns totals.time_ns
// EXPECT: top self_running_ns compute

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile sig_atomic_t continued;
static void on_continue(int sig) { continued = sig; }

__attribute__((noinline)) void compute(void) {
  while (!continued)
    continue;
}

static void stop_parent(void) {
  execlp("sh", "sh", "-c",
         "sleep 0.1; kill -STOP $PPID; sleep 2; kill -CONT $PPID", (char *)0);
  _exit(1);
}

int main(void) {
  alarm(60);
  signal(SIGCONT, on_continue);
  if (!fork())
    stop_parent();
  compute();
  wait(0);
}
