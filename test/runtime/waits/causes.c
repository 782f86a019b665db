// Each way of waiting has its cause, and the time on the run queue is the
// kernel's.
//
// RUN: %scratch
// RUN: footfall-cc -O2 -pthread %s -o prog && ./prog > queued.txt
// RUN: footfall report --json | %python %S/Inputs/causes.py queued.txt
// RUN: gcc -O2 -pthread %s -o plain && footfall run --quiet -- ./plain > queued.txt
// RUN: footfall report --json | %python %S/Inputs/causes.py queued.txt

#define _GNU_SOURCE
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <sys/file.h>
#include <unistd.h>

typedef void *Pointer;
#define WAIT(name, how)                                                        \
  __attribute__((noinline)) Pointer name(void *result) {                       \
    how;                                                                       \
    asm volatile("");                                                          \
    return result;                                                             \
  }

static pthread_mutex_t held = PTHREAD_MUTEX_INITIALIZER,
                       first = PTHREAD_MUTEX_INITIALIZER,
                       second = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t ready = PTHREAD_COND_INITIALIZER,
                      early = PTHREAD_COND_INITIALIZER;
static pthread_barrier_t barrier;
static sem_t semaphore;
static int ends[2], is_over, is_waiting;
static long queued_ns;
static int (*volatile take)(pthread_mutex_t *) = pthread_mutex_lock;
static int (*volatile rest)(useconds_t) = usleep;

static void await(pthread_cond_t *condition, pthread_mutex_t *lock) {
  pthread_mutex_lock(lock);
  __atomic_fetch_add(&is_waiting, 1, __ATOMIC_RELAXED);
  while (!is_over)
    pthread_cond_wait(condition, lock);
  pthread_mutex_unlock(lock);
}

WAIT(idle_sleep, usleep(400000))
WAIT(idle_pointer, rest(400000))
WAIT(idle_poll, poll(0, 0, 400))
WAIT(idle_epoll, epoll_wait(epoll_create1(0), &(struct epoll_event){}, 1, 400))
WAIT(idle_condition, await(&ready, &first))
WAIT(idle_semaphore, sem_wait(&semaphore))
// On its second round, a barrier sleeps on the value that a mutex does.
WAIT(idle_barrier, pthread_barrier_wait(&barrier);
     pthread_barrier_wait(&barrier))
WAIT(other_read, (void)!read(ends[0], &(char){0}, 1))
WAIT(lock_pointer, take(&held); pthread_mutex_unlock(&held))
WAIT(lock_file, flock(open("prog", O_RDONLY), LOCK_EX))
// It has been woken, and needs its mutex back.
WAIT(lock_condition, await(&early, &second))

void *crowded(void *result) {
  for (long left = 200000000; left; left--)
    asm volatile("");
  long ran = 0, queued = 0;
  if (fscanf(fopen("/proc/thread-self/schedstat", "r"), "%ld %ld", &ran,
             &queued) == 2)
    __atomic_fetch_add(&queued_ns, queued, __ATOMIC_RELAXED);
  return result;
}

int main(void) {
  void *(*const waits[])(void *) = {
      idle_sleep,     idle_pointer,   idle_poll,     idle_epoll,
      idle_condition, idle_semaphore, idle_barrier,  other_read,
      lock_pointer,   lock_file,      lock_condition};
  enum { NUM_WAITS = sizeof waits / sizeof *waits, NUM_CROWDED = 6 };
  pthread_t threads[NUM_WAITS];
  int file = open("prog", O_RDONLY);
  if (pipe(ends) || flock(file, LOCK_EX))
    return 1;
  sem_init(&semaphore, 0, 0);
  pthread_barrier_init(&barrier, 0, 2);
  pthread_mutex_lock(&held);
  for (int i = 0; i < NUM_WAITS; i++)
    pthread_create(&threads[i], 0, waits[i], 0);
  pthread_barrier_wait(&barrier);
  while (__atomic_load_n(&is_waiting, __ATOMIC_RELAXED) < 2)
    usleep(100);
  pthread_mutex_lock(&second);
  pthread_cond_signal(&early);
  usleep(400000);
  pthread_mutex_lock(&first);
  is_over = 1;
  pthread_mutex_unlock(&first);
  pthread_mutex_unlock(&second);
  pthread_mutex_unlock(&held);
  pthread_cond_signal(&ready);
  sem_post(&semaphore);
  pthread_barrier_wait(&barrier);
  close(ends[1]);
  close(file);
  for (int i = 0; i < NUM_WAITS; i++)
    pthread_join(threads[i], 0);

  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  sched_setaffinity(0, sizeof one, &one);
  for (int i = 0; i < NUM_CROWDED; i++)
    pthread_create(&threads[i], 0, crowded, 0);
  for (int i = 0; i < NUM_CROWDED; i++)
    pthread_join(threads[i], 0);
  printf("%ld\n", queued_ns);
}
