// crowd BUSY IDLE: some threads share a fixed number of calls, while the others
// wait for a pipe.

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum { CALLS = 48000000 };
static __thread volatile long sink;
static int ends[2], busy;

__attribute__((noinline)) void leaf(void) { sink++; }

static void *work(void *unused) {
  for (int i = 0; i < CALLS / busy; i++)
    leaf();
  return unused;
}

static void *rest(void *unused) {
  char byte;
  sink = read(ends[0], &byte, 1);
  return unused;
}

int main(int count, char **words) {
  if (count != 3 || pipe(ends))
    return 1;
  busy = (int)strtol(words[1], 0, 10);
  int idle = (int)strtol(words[2], 0, 10);
  pthread_t *threads = calloc(busy + idle, sizeof *threads);
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, 65536);
  for (int i = 0; i < busy + idle; i++)
    if (pthread_create(&threads[i], &small, i < idle ? rest : work, 0))
      abort();
  for (int i = busy + idle; i--;) {
    if (i == idle - 1)
      close(ends[1]);
    pthread_join(threads[i], 0);
  }
  free(threads);
}
