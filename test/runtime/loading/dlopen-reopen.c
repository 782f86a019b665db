// Loads, uses and unloads one plugin five times; it must really unload, and its
// counts must outlive it.
//
// RUN: %program pass clang gcc pass+timeline
// BUILD: cp -r $INPUTS/dlopen-reopen/. .
// BUILD: $CC $CFLAGS -fPIC -shared plugin.c -o plugin.so
// BUILD: $CC $CFLAGS $SRC -o prog -ldl
// EXPECT: stdout total 50
// EXPECT: calls plugin_run 5
// EXPECT: calls plugin_step 55
// EXPECT: edge main plugin_run 5
// EXPECT: edge plugin_run plugin_step 50
// EXPECT: edge plugin_unload plugin_step 5

#include <dlfcn.h>
#include <stdio.h>

int main(void) {
  int total = 0;
  for (int i = 0; i < 5; i++) {
    void *plugin = dlopen("./plugin.so", RTLD_NOW);
    if (!plugin)
      return 1;
    int (*run)(void) = (int (*)(void))dlsym(plugin, "plugin_run");
    total += run();
    dlclose(plugin);
  }
  printf("total %d\n", total);
  return 0;
}
