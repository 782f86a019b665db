// Handles many requests, one of which is marked, and then ends as its argument says.

#include <footfall.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#define NOINLINE __attribute__((noinline))

enum { REQUESTS = 500000 };
static volatile int sink;

NOINLINE void parse(void) { sink++; }
NOINLINE void oldest(void) { sink++; }
NOINLINE void newest(void) { sink++; }

NOINLINE void handle(int is_slow) {
  parse();
  if (is_slow)
    usleep(300000);
  sink++;
}

NOINLINE void serve(int slow_one) {
  for (int i = 0; i < REQUESTS; i++)
    handle(i == slow_one);
}

int main(int count, char **words) {
  const char *how = count > 1 ? words[1] : "";
  oldest();
  serve(strcmp(how, "slow") ? -1 : REQUESTS / 2);
  newest();
  if (!strcmp(how, "api"))
    footfall_save();
  if (!strcmp(how, "signal"))
    raise(SIGUSR1);
  if (!strcmp(how, "crash"))
    raise(SIGSEGV);
  if (!strcmp(how, "kill") || !strcmp(how, "api") || !strcmp(how, "signal"))
    raise(SIGKILL);
  puts("served");
}
