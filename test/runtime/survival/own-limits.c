// The program limits its own address space, and locks all of its memory within
// the usual limit for that.
//
// RUN: %program pass clang gcc pass+timeline
// EXPECT: stdout allocated 1 locked 1

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>

int main(void) {
  setrlimit(RLIMIT_AS, &(struct rlimit){16 << 20, 16 << 20});
  void *volatile block = malloc(1 << 20);
  int allocated = block != 0;
  free(block);
  printf("allocated %d locked %d\n", allocated, mlockall(MCL_CURRENT) == 0);
}
