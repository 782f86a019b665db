// Threads of one name, lambdas, an inlined function, and lines that wait.

#include <pthread.h>
#include <unistd.h>

#define APART __attribute__((noinline))

static pthread_mutex_t table = PTHREAD_MUTEX_INITIALIZER;
/// Ended threads would share one tree, so all three run at once.
static pthread_barrier_t together;
static thread_local volatile long sink;

__attribute__((always_inline)) static inline void stir(int rounds) {
  for (int i = 0; i < rounds; i++)
    sink = sink + i; // inlined
}

APART void churn() {
  for (int i = 0; i < 3000000; i++)
    sink = sink * 3 + sink / 7; // the file's hottest
}

APART void lookup(int rounds) {
  pthread_mutex_lock(&table);
  stir(rounds);
  pthread_mutex_unlock(&table);
  sink = 1;
}

APART void rebuild() {
  sink = 2;
  usleep(50000); // waits
  sink = 3;
}

template <typename Job> APART void once(Job job) {
  job();
  sink = 4;
}

int main() {
  auto work = [](void *times) -> void * {
    for (int i = 0; i < *static_cast<int *>(times); i++)
      lookup(1000); // in the lambda
    pthread_barrier_wait(&together);
    return nullptr;
  };
  pthread_barrier_init(&together, nullptr, 3); // after the lambda
  pthread_t threads[3];
  int times[3] = {2, 3, 4};
  for (int i = 0; i < 3; i++)
    pthread_create(&threads[i], nullptr, work, &times[i]);
  churn();
  once([] { sink = sink * sink / 7; }); // shared with a lambda
  for (pthread_t each : threads)
    pthread_join(each, nullptr);
  rebuild();
}
