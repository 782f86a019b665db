// Whichever way the program asks, it finds only the actions and masks that it
// set itself, and a signal sent to the process reaches its own thread.
//
// RUN: %program pass clang gcc pass+timeline gcc+timeline
// EXPECT: stdout wrong 0
// EXPECT: calls on_signal 1

#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static volatile int seen;
static void on_signal(int sig) { seen = sig; }

int main(void) {
  int wrong = 0;
  sigset_t mask, wanted;
  struct sigaction found,
      plain = {.sa_handler = SIG_DFL, .sa_flags = SA_NODEFER};
  sigprocmask(SIG_BLOCK, 0, &mask);
  for (int sig = 1; sig < 32; sig++) {
    sigaction(sig, 0, &found);
    wrong += sigismember(&mask, sig) || (found.sa_flags & SA_SIGINFO) ||
             (found.sa_handler != SIG_DFL && found.sa_handler != SIG_IGN);
  }
  wrong += signal(SIGTERM, on_signal) != SIG_DFL;
  raise(SIGTERM);
  wrong += seen != SIGTERM || signal(SIGTERM, SIG_DFL) != on_signal;
  wrong += sysv_signal(SIGTERM, SIG_DFL) != SIG_DFL;
  sigaction(SIGTERM, &plain, 0);
  sigaction(SIGTERM, 0, &found);
  wrong += found.sa_handler != SIG_DFL || !(found.sa_flags & SA_NODEFER);

  int got = 0;
  sigemptyset(&wanted);
  sigaddset(&wanted, SIGUSR1);
  sigprocmask(SIG_BLOCK, &wanted, 0);
  kill(getpid(), SIGUSR1);
  wrong += sigwait(&wanted, &got) != 0 || got != SIGUSR1;
  printf("wrong %d\n", wrong);
}
