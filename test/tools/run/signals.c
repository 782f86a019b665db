// Signals, stops, pipes and the exit status are as without footfall. This
// program says which signals it gets; Inputs/signals.py sends them.

// RUN: %fresh && gcc -O1 %s -o prog && %python %S/Inputs/signals.py

#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Real-time signals queue, so one that came twice shows twice. They also come
// after any other signal that is pending, which makes the last one a barrier.
static void listen(void) {
  sigset_t set;
  sigemptyset(&set);
  const int wanted[] = {SIGINT, SIGHUP, SIGUSR1, SIGRTMIN, SIGRTMAX};
  for (size_t i = 0; i < sizeof(wanted) / sizeof(*wanted); i++)
    sigaddset(&set, wanted[i]);
  sigprocmask(SIG_BLOCK, &set, NULL);
  printf("%d\n", getpid());
  for (siginfo_t info;;)
    if (sigwaitinfo(&set, &info) > 0)
      printf("%d %d\n", info.si_signo,
             info.si_code == SI_QUEUE ? info.si_value.sival_int : 0);
}

int main(int argc, char **argv) {
  const char *what = argv[1];
  int number = argc > 2 ? atoi(argv[2]) : 0;
  alarm(120);
  setvbuf(stdout, NULL, _IONBF, 0);
  if (!strcmp(what, "exit"))
    return number;
  if (!strcmp(what, "raise"))
    return raise(number);
  if (!strcmp(what, "parent"))
    return kill(getppid(), number);
  if (!strcmp(what, "close")) {
    close(0);
    close(1);
    pause();
  }
  if (!strcmp(what, "lead"))
    setpgid(0, 0);
  listen();
}
