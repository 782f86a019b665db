// A library that says where it thinks it is. NAME names its one function.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>

static volatile int uses;

int NAME(void) {
  Dl_info self;
  char origin[4096] = "";
  if (!dladdr((void *)&uses, &self))
    return -1;
  void *handle = dlopen(self.dli_fname, RTLD_NOW | RTLD_NOLOAD);
  if (!handle || dlinfo(handle, RTLD_DI_ORIGIN, origin) != 0)
    return -1;
  dlclose(handle);
  printf("%s, in %s, use %d\n", self.dli_fname, origin, ++uses);
  return 0;
}

// The caller of dlopen decides what $ORIGIN and the search path are.
void *load(const char *name) {
  void *volatile handle = dlopen(name, RTLD_NOW);
  return handle;
}
