// Where transparent huge pages are always on, any large mapping can cost 2 MiB
// at its first touch. The runtime gives a thread none that could.
//
// RUN: %program pass gcc pass+timeline
// EXPECT: stdout megabytes 0
// EXPECT: calls work 16

#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum { THREADS = 16, STACK = 64 * 1024 };
static char stacks[THREADS][STACK] __attribute__((aligned(4096)));
static pthread_barrier_t together;

/// In private mappings that have not declined huge pages.
static long eligible_kilobytes(void) {
  char line[512];
  long size = 0, total = 0;
  FILE *maps = fopen("/proc/self/smaps", "r");
  while (fgets(line, sizeof line, maps))
    if (!sscanf(line, "Size: %ld", &size) && !strncmp(line, "VmFlags", 7) &&
        !strstr(line, " nh") && !strstr(line, " sh"))
      total += size;
  fclose(maps);
  return total;
}

void *work(void *unused) {
  pthread_barrier_wait(&together);
  pthread_barrier_wait(&together);
  return unused;
}

int main(void) {
  pthread_t threads[THREADS];
  pthread_attr_t own_stack;
  pthread_attr_init(&own_stack);
  pthread_barrier_init(&together, 0, THREADS + 1);
  long before = eligible_kilobytes();
  for (int i = 0; i < THREADS; i++) {
    pthread_attr_setstack(&own_stack, stacks[i], STACK);
    pthread_create(&threads[i], &own_stack, work, 0);
  }
  pthread_barrier_wait(&together);
  printf("megabytes %ld\n", (eligible_kilobytes() - before) / 1024);
  pthread_barrier_wait(&together);
  for (int i = 0; i < THREADS; i++)
    pthread_join(threads[i], 0);
}
