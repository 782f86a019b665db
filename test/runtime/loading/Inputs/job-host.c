// Gives each of 300 jobs a namespace of its own, and then has three at once.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

static volatile int reports;
static void *nested;

static int run(void *plugin);

// One copy of the plugin is entered while another is still running.
void report(void) {
  reports++;
  void *plugin = nested;
  nested = 0;
  if (plugin)
    run(plugin);
}

static void *load(int mode) {
  void *plugin = dlmopen(LM_ID_NEWLM, "./libjob.so", mode);
  if (!plugin)
    exit(puts(dlerror()));
  return plugin;
}

static int run(void *plugin) {
  return ((int (*)(void (*)(void)))dlsym(plugin, "job"))(report);
}

int main(void) {
  int total = 0;
  for (int i = 0; i < 300; i++) {
    void *plugin = load(i % 2 ? RTLD_NOW : RTLD_LAZY);
    total += run(plugin);
    dlclose(plugin);
  }
  void *plugins[] = {load(RTLD_LAZY), load(RTLD_LAZY),
                     dlopen("./libjob.so", RTLD_LAZY)};
  nested = plugins[2];
  for (int i = 0; i < 5; i++)
    total += run(plugins[i % 3]);
  printf("%d %d\n", total, reports);
  return 3;
}
