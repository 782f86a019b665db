// A static program loads a library, which has a module and names all the same.
//
// RUN: %scratch && clang -O2 -fPIC -shared -nostdlib -DPLUGIN %s -o libplugin.so
// RUN: footfall-cc -O2 -static %s -o prog 2>/dev/null && ./prog
// RUN: footfall report --all | grep -E ' 1 +answer \[no probes\]'
// RUN: footfall report --view modules --all | grep libplugin.so

#ifdef PLUGIN
int answer(void) { return 42; }
#else
#include <dlfcn.h>

int main(void) {
  void *plugin = dlopen("./libplugin.so", RTLD_NOW);
  int (*answer)(void) = (int (*)(void))dlsym(plugin, "answer");
  return answer() != 42;
}
#endif
