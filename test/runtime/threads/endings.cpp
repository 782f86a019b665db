// Threads end by pthread_exit and by cancellation, and make calls in destructors
// of both kinds. The main thread ends first.
//
// RUN: %program pass clang gcc pass+timeline
// EXPECT: calls clean_up 40
// EXPECT: calls on_thread_local 40
// EXPECT: calls on_key 120
// EXPECT: calls last_words 1

#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>
#define NOINLINE extern "C" __attribute__((noinline))

static volatile int sink;
static pthread_key_t key;
static pthread_t first_thread;
static sem_t ready;

NOINLINE void clean_up() { sink = 1; }
NOINLINE void on_thread_local() { sink = 2; }
NOINLINE void last_words() { sink = 3; }

// Setting the key again brings this back after the runtime's own destructor.
NOINLINE void on_key(void *left) {
  pthread_setspecific(
      key, reinterpret_cast<void *>(reinterpret_cast<long>(left) - 1));
}

struct Guard {
  void (*action)();
  ~Guard() { action(); }
};

static void *work(void *cancelled) {
  thread_local Guard local{on_thread_local};
  Guard guard{clean_up};
  pthread_setspecific(key, reinterpret_cast<void *>(3));
  sem_post(&ready);
  if (cancelled)
    pause();
  pthread_exit(nullptr);
}

static void *outlive(void *) {
  pthread_join(first_thread, nullptr);
  usleep(150000);
  last_words();
  return nullptr;
}

int main() {
  pthread_t thread;
  pthread_key_create(&key, on_key);
  sem_init(&ready, 0, 0);
  for (int i = 0; i < 40; i++) {
    pthread_create(&thread, nullptr, work, i % 2 ? &ready : nullptr);
    sem_wait(&ready);
    if (i % 2)
      pthread_cancel(thread);
    pthread_join(thread, nullptr);
  }
  first_thread = pthread_self();
  pthread_create(&thread, nullptr, outlive, nullptr);
  pthread_exit(nullptr);
}
