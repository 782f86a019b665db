// Ends in each of the ways that run no exit handler. The status is the same as
// without Footfall, the counts are there, and the profile says how it ended.
//
// RUN: %program pass clang gcc pass+timeline
// REQUIRES: exit-status
// UNEVEN: a stack can overflow between counting a call and recording it
// START: for how in interrupt crash threads overflow pipe suspend _exit quick raw group stale; do
// START:   { env --default-signal ./prog $how; } 2>/dev/null || printf '%s ' $?
// START: done
// START: for file in *.footfall; do footfall report $file; done | grep ' interrupt (pid' | grep -o 'was killed by SIGINT'
// EXPECT: stdout 130 139 143 139 141 138 3 4 5 6 129 was killed by SIGINT
// EXPECT: calls work 1100
// EXPECT: complete false
// EXPECT: endings _exit:3 _exit:5 _exit:6 exit signal:1 signal:10 signal:11 signal:11 signal:13 signal:15 signal:2

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>
#define NOINLINE __attribute__((noinline))

static volatile int sink, *volatile nowhere;
NOINLINE void work(void) { sink++; }

NOINLINE void overflow(volatile char *above) {
  volatile char pad[4096];
  pad[0] = *above;
  if (sink)
    overflow(pad);
  sink++;
}

static void *terminate(void *unused) {
  kill(getpid(), SIGTERM);
  return unused;
}

static void suspend(void) {
  sigset_t set;
  sigfillset(&set);
  sigprocmask(SIG_BLOCK, &set, 0);
  raise(SIGUSR1);
  sigemptyset(&set);
  sigsuspend(&set);
}

int main(int argc, char **argv) {
  const char *how = argv[argc - 1];
  int ends[2];
  pthread_t thread;
  for (int i = 0; i < 100; i++)
    work();
  if (!strcmp(how, "interrupt"))
    kill(getpid(), SIGINT);
  if (!strcmp(how, "crash"))
    *nowhere = 1;
  if (!strcmp(how, "threads") && !pthread_create(&thread, 0, terminate, 0))
    sleep(60);
  if (!strcmp(how, "overflow"))
    overflow(argv[0]);
  if (!strcmp(how, "pipe") && !pipe(ends) && !close(ends[0]))
    sink = (int)write(ends[1], "", 1);
  if (!strcmp(how, "suspend"))
    suspend();
  if (!strcmp(how, "_exit"))
    _exit(3);
  if (!strcmp(how, "quick"))
    quick_exit(4);
  if (!strcmp(how, "raw"))
    syscall(SYS_exit, 5);
  if (!strcmp(how, "group"))
    syscall(SYS_exit_group, 6, 0, 0);
  if (!strcmp(how, "stale") &&
      !sigaltstack(&(stack_t){.ss_sp = (void *)4096, .ss_size = 65536}, 0))
    raise(SIGHUP);
  return 1;
}
