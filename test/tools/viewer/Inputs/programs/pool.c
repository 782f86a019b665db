// A pool that is mostly idle, and waits for a lock that main holds. It goes on
// until its input ends, and serves a request for each byte of that.

#define _GNU_SOURCE
#include <pthread.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

pthread_mutex_t table = PTHREAD_MUTEX_INITIALIZER;
static volatile int sink;

__attribute__((noinline)) void rebuild(void) { usleep(200000); }
__attribute__((noinline)) void serve(void) { sink++; }

void *worker(void *result) {
  pthread_setname_np(pthread_self(), "<b>pool");
  pthread_mutex_lock(&table);
  pthread_mutex_unlock(&table);
  usleep(400000);
  return result;
}

int main(void) {
  pthread_t threads[3];
  pthread_mutex_lock(&table);
  for (int i = 0; i < 3; i++)
    pthread_create(&threads[i], 0, worker, 0);
  rebuild();
  pthread_mutex_unlock(&table);
  for (int i = 0; i < 3; i++)
    pthread_join(threads[i], 0);
  if (fork() == 0)
    while (getchar() != EOF)
      serve();
  else
    wait(0);
}
