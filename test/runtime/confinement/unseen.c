// The program finds no thread, child, descriptor or signal handler of the
// runtime's, and is not charged for the sampler's time while it sleeps.
//
// RUN: %program pass gcc pass+timeline
// START: ./prog; ./prog adopt
// EXPECT: stdout threads 1 children 0 descriptor 3 handlers 0 signals 0
// EXPECT: stdout adopter: threads 1 children 0 descriptor 3 handlers 0 signals 0
// EXPECT: top self_ns usleep

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
  sigset_t watched, pending;
  sigemptyset(&watched);
  sigaddset(&watched, SIGCHLD);
  sigaddset(&watched, SIGPROF);
  sigprocmask(SIG_BLOCK, &watched, 0);
  // A process that adopts orphans, from before the runtime starts.
  if (argc == 2 && prctl(PR_SET_CHILD_SUBREAPER, 1) == 0)
    execl(argv[0], argv[0], "adopter:", "again", (char *)0);
  int descriptor = open("/proc/self/status", O_RDONLY), threads = 0;
  unsigned long handlers = 1;
  char line[256];
  for (FILE *status = fdopen(descriptor, "r"); fgets(line, 256, status);) {
    sscanf(line, "Threads: %d", &threads);
    sscanf(line, "SigCgt: %lx", &handlers);
  }
  setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_usec = 12000}, 0);
  usleep(600000);
  sigpending(&pending);
  printf("%s%sthreads %d children %d descriptor %d handlers %lx signals %d\n",
         argc > 1 ? argv[1] : "", argc > 1 ? " " : "", threads,
         waitpid(-1, 0, WNOHANG) != -1, descriptor, handlers,
         sigismember(&pending, SIGCHLD) + sigismember(&pending, SIGPROF));
}
