// Serves ten requests, of which the seventh is slow. An argument adds another
// way to run or to end.

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

volatile int sink, requests = 10, fields = 3;

__attribute__((noinline)) void field(void) { sink++; }

__attribute__((noinline)) void parse(void) {
  for (int i = 0; i < fields; i++)
    field();
  sink++;
}

__attribute__((noinline)) void handle(int request) {
  parse();
  if (request == 6)
    usleep(50000);
  sink++;
}

__attribute__((noinline)) void serve(void) {
  for (int i = 0; i < requests; i++)
    handle(i);
  sink++;
}

void *worker(void *name) {
  prctl(PR_SET_NAME, name);
  parse();
  return 0;
}

int main(int count, char **words) {
  const char *mode = count > 1 ? words[1] : "";
  if (count > 2)
    requests = (int)strtol(words[2], 0, 10);
  serve();
  if (!strcmp(mode, "family")) {
    for (int i = 0; i < 2; i++) {
      pthread_t thread;
      pthread_create(&thread, 0, worker, "worker");
      pthread_join(thread, 0);
    }
    if (!fork()) {
      handle(0);
      return 0;
    }
    wait(0);
    field();
  } else if (!strcmp(mode, "kill")) {
    raise(SIGKILL);
  } else if (!strcmp(mode, "wait")) {
    write(1, "served\n", 7);
    sleep(60);
  }
}
