// Jobs that are over before their thread's turn to be visited still get their
// running time, whether the thread then sleeps again or ends. Each kind takes
// two seconds.
//
// RUN: %program pass
// LEVELS: -O2
// START: ./prog stay; ./prog end
// NOT LIGHT: threads so brief have no sampled stacks
// EXPECT: calls job 4000
// EXPECT: calls last_job 2000
// EXPECT: more job.self_running_ns 600000000
// EXPECT: more last_job.self_running_ns 800000000
// EXPECT: more 3000000000 job.self_running_ns

#include <pthread.h>
#include <semaphore.h>
#include <sys/syscall.h>
#include <time.h>
#define NOINLINE __attribute__((noinline))

enum { THREADS = 2000 };
static sem_t turns[THREADS], done;
static int stays;
static volatile long sink;

// With no call, so that the time is the job's own.
__attribute__((always_inline)) static inline long used_ns(void) {
  struct timespec used = {0};
  long result = SYS_clock_gettime;
  asm volatile("syscall"
               : "+a"(result), "=m"(used)
               : "D"(CLOCK_THREAD_CPUTIME_ID), "S"(&used)
               : "rcx", "r11");
  return used.tv_sec * 1000000000 + used.tv_nsec;
}

#define JOB(name, ns)                                                          \
  NOINLINE void name(void) {                                                   \
    for (long end = used_ns() + (ns); used_ns() < end;)                        \
      sink++;                                                                  \
  }
JOB(job, 500000)
JOB(last_job, 1000000)

static void *serve(void *turn) {
  do {
    sem_wait(turn);
    stays ? job() : last_job();
    sem_post(&done);
  } while (stays);
  return 0;
}

int main(int argc, char **argv) {
  stays = argv[argc - 1][0] == 's';
  pthread_t thread;
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, 65536);
  for (int i = 0; i < THREADS; i++)
    if (sem_init(&turns[i], 0, 0) ||
        pthread_create(&thread, &small, serve, &turns[i]))
      return 1;
  for (int i = 0; i < (1 + stays) * THREADS; i++) {
    sem_post(&turns[i * 7 % THREADS]);
    sem_wait(&done);
  }
}
