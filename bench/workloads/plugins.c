// Loads plugins/0.so and so on, up to N, and calls each one.

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **words) {
  for (long i = strtol(words[count - 1], 0, 10); i--;) {
    char path[64];
    snprintf(path, sizeof path, "./plugins/%ld.so", i);
    void *plugin = dlopen(path, RTLD_NOW);
    if (!plugin)
      return 1;
    ((void (*)(void))dlsym(plugin, "start"))();
  }
}
