// Threads keep their names, whether they have ended or not, and can be reported
// alone.
//
// RUN: %scratch && footfall-cc -O2 --footfall-granularity=block -pthread %s -o prog && ./prog
// RUN: footfall report --view threads --sort calls | FileCheck %s
// RUN: footfall function work --thread reader | FileCheck %s --check-prefix=READER
// RUN: footfall annotate work --thread 'w*' | FileCheck %s --check-prefix=WRITER
// RUN: footfall function work --thread reader --thread writer | FileCheck %s --check-prefix=BOTH
// RUN: %refuses footfall report --thread nobody | FileCheck %s --check-prefix=NOBODY
//
// CHECK: 3 threads
// CHECK: writer{{$}}
// CHECK-NEXT: reader{{$}}
// CHECK-NEXT: prog{{$}}
// READER: calls 100{{$}}
// WRITER: 2,000 {{.*}} void work
// BOTH: calls 2,100{{$}}
// NOBODY: no thread matches 'nobody'; list them with

#define _GNU_SOURCE
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

static volatile int sink;
static sem_t done;

__attribute__((noinline)) void work(void) { sink++; }

static void *reader(void *unused) {
  pthread_setname_np(pthread_self(), "reader");
  for (int i = 0; i < 100; i++)
    work();
  return unused;
}

static void *writer(void *unused) {
  for (int i = 0; i < 2000; i++)
    work();
  sem_post(&done);
  pause();
  return unused;
}

int main(void) {
  pthread_t first, second;
  sem_init(&done, 0, 0);
  pthread_create(&first, 0, reader, 0);
  pthread_join(first, 0);
  pthread_create(&second, 0, writer, 0);
  sem_wait(&done);
  pthread_setname_np(second, "writer");
}
