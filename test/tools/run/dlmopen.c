// A library gets probes in any namespace, by its path or by its name.

// RUN: %fresh && gcc -O1 %s -o prog -Wl,-rpath,'$ORIGIN'
// RUN: plugin() { echo "int n; int $1(void) { return ++n; }" | gcc -O1 -shared -fpic -xc - -o $1.so; }
// RUN: plugin one && plugin two && ./prog > plain
// RUN: footfall run --quiet ./prog > probed && diff plain probed
// RUN: %calls one=202 two=2 && ls *.footfall | count 1

#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>

static void *use(void *plugin, const char *name) {
  Dl_info info;
  int (*function)(void) = dlsym(plugin, name);
  dladdr(function, &info);
  printf("%s %d\n", info.dli_fname, function());
  return plugin;
}

int main(void) {
  use(dlopen("./one.so", RTLD_NOW), "one");
  for (int i = 0; i < 200; i++)
    dlclose(use(dlmopen(LM_ID_NEWLM, i % 2 ? "./one.so" : "one.so", RTLD_NOW),
                "one"));

  Lmid_t space;
  dlinfo(use(dlmopen(LM_ID_NEWLM, "./one.so", RTLD_LAZY), "one"), RTLD_DI_LMID,
         &space);
  use(dlmopen(space, "./two.so", RTLD_NOW), "two");
  use(dlmopen(space, "././two.so", RTLD_NOW), "two");

  if (!dlmopen(LM_ID_NEWLM, "./missing.so", RTLD_NOW))
    puts(dlerror());
}
