// Makes far more calls than a small flight recorder keeps. Then it aborts: at
// once, or after leaving "serve" in the way that its argument says.

#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noinline))

static volatile int sink;
static const char *how = "abort";
static jmp_buf escape;

APART void handle(void) { sink = sink + (rand() & 1); }
APART void after(void) { sink = 1; }

APART void serve(void) {
  for (int i = 0; i < 10000; i++)
    handle();
  if (!strcmp(how, "abort"))
    abort();
  if (!strcmp(how, "jump"))
    longjmp(escape, 1);
  sink = 2;
}

APART static void *worker(void *unused) {
  serve();
  return unused;
}

APART static void once(void) {
  serve();
  sink = 3;
}

int main(int count, char **words) {
  if (count > 1)
    how = words[1];
  if (!strcmp(how, "thread")) {
    pthread_t other;
    pthread_create(&other, NULL, worker, NULL);
    pthread_join(other, NULL);
  } else if (!strcmp(how, "callback")) {
    static pthread_once_t flag = PTHREAD_ONCE_INIT;
    pthread_once(&flag, once);
  } else if (!setjmp(escape)) {
    serve();
  }
  after();
  abort();
}
