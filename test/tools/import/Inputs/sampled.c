// Spends time in an inlined function, a callback, a signal handler, a child and
// generated code.

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#define NOINLINE __attribute__((noinline))

static volatile long sink;

__attribute__((always_inline)) static inline void churn(void) {
  // On one line, since any one instruction may get all the samples.
  while (sink++ % 200000) {
  }
}

// For 50 ms of processor time.
#define REPEAT(work)                                                           \
  for (clock_t end = clock() + CLOCKS_PER_SEC / 20; clock() < end;)            \
  work

NOINLINE void host(void) { REPEAT(churn()); }
NOINLINE void in_child(void) { REPEAT(churn()); }
NOINLINE void in_handler(int signal) { REPEAT(churn()), sink = signal; }

NOINLINE void in_vdso(void) { REPEAT(sink++); }

NOINLINE int in_callback(const void *a, const void *b) {
  REPEAT(churn());
  return a != b;
}

NOINLINE void generate(void) {
  // mov $1000000, %ecx; dec %ecx; jnz; ret
  static const char loop[] = "\xb9\x40\x42\x0f\x00\xff\xc9\x75\xfc\xc3";
  void *code = mmap(0, 4096, PROT_READ | PROT_WRITE | PROT_EXEC,
                    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  memcpy(code, loop, sizeof(loop));
  FILE *map = fopen("generated.map", "w");
  fprintf(map, "%lx %zx count down\n", (unsigned long)code, sizeof(loop));
  fclose(map);
  printf("%d\n", getpid());
  fflush(stdout);
  if (!fork())
    REPEAT(((void (*)(void))code)());
  wait(0);
}

int main(int argc, char **argv) {
  if (strcmp(argv[argc - 1], "generate") == 0)
    return generate(), 0;
  host();
  in_vdso();
  int two[2] = {0};
  qsort(two, 2, sizeof(*two), in_callback);
  signal(SIGUSR1, in_handler);
  raise(SIGUSR1);
  if (!fork())
    in_child();
  wait(0);
}
