// A host without probes finds an instrumented plugin through its RUNPATH, calls
// it from a thread that was there first, unloads it, and loads it again.
//
// RUN: %program pass clang gcc pass+timeline
// BUILD: mkdir lib; $CC $CFLAGS -fPIC -shared -DPLUGIN $SRC -o lib/plugin.so
// BUILD: $PLAIN -pthread $SRC -o prog -Wl,--enable-new-dtags,-rpath,'$ORIGIN/lib'
// EXPECT: calls run 2
// EXPECT: edge run stride 2
// EXPECT: edge unload stride 2
// EXPECT: files 1

#ifdef PLUGIN
static volatile int sink;
__attribute__((noinline)) void stride(void) { sink++; }
void run(void) { stride(); }
__attribute__((destructor)) void unload(void) { stride(); }
#else
#include <dlfcn.h>
#include <pthread.h>

static pthread_barrier_t loaded;
static void *plugin;

static void *use_plugin(void *unused) {
  pthread_barrier_wait(&loaded);
  ((void (*)(void))dlsym(plugin, "run"))();
  return unused;
}

int main(void) {
  pthread_barrier_init(&loaded, 0, 2);
  for (int round = 0; round < 2; round++) {
    pthread_t thread;
    pthread_create(&thread, 0, use_plugin, 0);
    plugin = dlopen("plugin.so", RTLD_LAZY);
    if (!plugin)
      return 1;
    pthread_barrier_wait(&loaded);
    pthread_join(thread, 0);
    if (round == 0)
      dlclose(plugin);
  }
}
#endif
