// Threads make their first indirect calls into a library at the same moment.
// Each call goes to the right function.
//
// RUN: %program pass gcc
// BUILD: $PLAIN -DPLAIN -fPIC -shared $SRC -o plain.so
// BUILD: for i in $(seq 0 39); do cp plain.so plain$i.so; done
// BUILD: $CC $CFLAGS -pthread $SRC -o prog
// EXPECT: edge call_each target 160

#ifdef PLAIN
void target(void) {}
#else
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

enum { THREADS = 4, LIBRARIES = 40 };
static void (*targets[LIBRARIES])(void);
static pthread_barrier_t together;

void *call_each(void *unused) {
  for (int i = 0; i < LIBRARIES; i++) {
    pthread_barrier_wait(&together);
    targets[i]();
  }
  return unused;
}

int main(void) {
  pthread_t threads[THREADS];
  char name[32];
  for (int i = 0; i < LIBRARIES; i++) {
    snprintf(name, sizeof name, "./plain%d.so", i);
    targets[i] = (void (*)(void))dlsym(dlopen(name, RTLD_NOW), "target");
  }
  pthread_barrier_init(&together, 0, THREADS);
  for (int i = 0; i < THREADS; i++)
    pthread_create(&threads[i], 0, call_each, 0);
  for (int i = 0; i < THREADS; i++)
    pthread_join(threads[i], 0);
}
#endif
