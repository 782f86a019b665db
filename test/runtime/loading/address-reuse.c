// Two plugins of the same shape take turns at one address, and are called from
// one site. Reloading takes no more memory.
//
// RUN: %program pass clang gcc
// RUN: %program pass+coarse
// BUILD: $CC $CFLAGS -fPIC -shared -DSTEP=step_one $SRC -o one.so
// BUILD: $CC $CFLAGS -fPIC -shared -DSTEP=step_two $SRC -o two.so -Wl,--build-id=none
// BUILD: $CC $CFLAGS $SRC -o prog
// START: { ./prog; } 2>/dev/null || true
// START: echo "large files $(find . -name '*.footfall' -size +200k | wc -l)"
// EXPECT: stdout reused 1
// EXPECT: stdout large files 0
// EXPECT: edge main run 1500
// EXPECT: calls step_one 500
// EXPECT: calls step_two 1000
// EXPECT: complete false

#ifdef STEP
static volatile int sink;
__attribute__((noinline)) void STEP(void) { sink++; }
void run(void) { STEP(); }
#else
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>

int main(void) {
  void *previous = 0;
  int reused = 0;
  for (int i = 0; i < 1500; i++) {
    void *plugin = dlopen(i % 3 ? "./two.so" : "./one.so", RTLD_NOW);
    void *run = dlsym(plugin, "run");
    ((void (*)(void))run)();
    reused |= i % 3 == 1 && run == previous;
    previous = run;
    dlclose(plugin);
  }
  printf("reused %d\n", reused);
  fflush(stdout);
  raise(SIGKILL);
}
#endif
