// Loads and unloads a plugin twice, with RTLD_DEEPBIND.

#include <dlfcn.h>

static volatile int reports;

void report(void) { reports++; }

int main(void) {
  for (int i = 0; i < 2; i++) {
    void *plugin = dlopen("./libjob.so", RTLD_LAZY | RTLD_DEEPBIND);
    if (!plugin ||
        ((int (*)(void (*)(void)))dlsym(plugin, "job"))(report) != 10)
      return 1;
    dlclose(plugin);
  }
}
