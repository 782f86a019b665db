// glibc 2.34 has no _dl_find_object. Modules are then found in the loader's
// list, even while another thread loads and unloads them, or under a filter that kills for process_vm_readv.
//
// RUN: not grep 'GLIBC_2\.\(3[5-9]\|[4-9][0-9]\)' %build/lib/footfall/libfootfall_rt.so %build/lib/footfall/footfall_audit.x86_64.so
// RUN: %program pass gcc
// BUILD: sed s/_dl_find_object/_dl_lost_object/g $(gcc -print-file-name=libc.so.6) > libc.so.6
// BUILD: $CC $CFLAGS -fPIC -shared -DSTEP=step_one $SRC -o one.so
// BUILD: $CC $CFLAGS -fPIC -shared -DSTEP=step_two $SRC -o two.so
// BUILD: $PLAIN -fPIC -shared -DSTEP=unprobed $SRC -o plain.so
// BUILD: $CC $CFLAGS -pthread $SRC -o prog
// BUILD: $PLAIN -DJAIL $SRC -o jail
// START: LD_LIBRARY_PATH=$PWD ./prog && LD_LIBRARY_PATH=$PWD ./jail ./prog
// START: footfall report --json . | python3 $INPUTS/modules.py step_one step_two abs
// EXPECT: stdout has it 0
// EXPECT: stdout one.so two.so libc.so.6
// EXPECT: calls step_one 602
// EXPECT: calls step_two 600
// EXPECT: edge visit run 1202

#if defined(JAIL)
#include "../Inputs/filter.h"

int main(int argc, char **argv) {
  FILTER(SECCOMP_RET_ALLOW, FORBID(process_vm_readv));
  return execv(argv[argc - 1], argv + argc - 1);
}
#elif defined(STEP)
static volatile int sink;
__attribute__((noinline)) void STEP(void) { sink++; }
void run(void) { STEP(); }
#else
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) static void visit(const char *path) {
  void *plugin = dlopen(path, RTLD_NOW);
  ((void (*)(void))dlsym(plugin, "run"))();
  dlclose(plugin);
}

static void *churn(void *unused) {
  for (int i = 0; i < 1000; i++)
    dlclose(dlopen("./plain.so", RTLD_NOW));
  return unused;
}

int main(void) {
  printf("has it %d\n", dlsym(RTLD_DEFAULT, "_dl_find_object") != NULL);
  visit("./one.so");
  pthread_t other;
  pthread_create(&other, NULL, churn, NULL);
  for (int i = 0; i < 600; i++)
    visit(i % 2 ? "./two.so" : "./one.so");
  int (*volatile magnitude)(int) = abs;
  return pthread_join(other, NULL) + magnitude(0);
}
#endif
