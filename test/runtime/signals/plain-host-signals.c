// A host without probes has an instrumented library, which saves on a signal. A
// plugin that binds straight to the C library finds the default action.
//
// RUN: %program pass gcc
// BUILD: $CC $CFLAGS -DLIBRARY -fPIC -shared $SRC -o library.so
// BUILD: $PLAIN -DPLUGIN -fPIC -shared $SRC -o plugin.so
// BUILD: $PLAIN $SRC ./library.so -o prog
// BUILD: $CC $CFLAGS $SRC ./library.so -o instrumented
// START: export FOOTFALL_OPTIONS=api-handler-signals=SIGUSR1,SIGUSR2
// START: env --default-signal ./prog; env --default-signal ./instrumented
// EXPECT: calls work 4
// EXPECT: files 4

#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>

void work(void);

#if defined(LIBRARY)
static volatile int sink;
void work(void) { sink++; }
#elif defined(PLUGIN)
int is_default(int number) {
  struct sigaction found;
  return sigaction(number, 0, &found) == 0 && found.sa_handler == SIG_DFL;
}
#else
int main(void) {
  work();
  raise(SIGUSR1);
  work();
  void *plugin = dlopen("./plugin.so", RTLD_NOW | RTLD_DEEPBIND);
  return !((int (*)(int))dlsym(plugin, "is_default"))(SIGPIPE);
}
#endif
