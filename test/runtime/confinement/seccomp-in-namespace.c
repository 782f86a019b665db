// A plugin in a namespace of its own, with its own copy of the runtime, installs
// a filter. The process's one runtime obeys it.
//
// RUN: %program pass
// BUILD: $CC $CFLAGS -DPLUGIN -fPIC -shared $SRC -o plugin.so
// BUILD: $CC $CFLAGS $SRC -o prog
// EXPECT: calls leaf 100000

#define _GNU_SOURCE
#ifdef PLUGIN
#include "../Inputs/filter.h"

void confine(void) {
  FILTER(SECCOMP_RET_ALLOW, FORBID(mremap), FORBID(rt_sigprocmask));
}
#else
#include "../Inputs/large-tree.h"

#include <dlfcn.h>

int main(void) {
  void *plugin = dlmopen(LM_ID_NEWLM, "./plugin.so", RTLD_NOW);
  ((void (*)(void))dlsym(plugin, "confine"))();
  grow_tree();
}
#endif
