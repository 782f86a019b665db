// Plugins that are loaded in awkward circumstances.

// RUN: %fresh && gcc -O1 -pthread %s -o prog
// RUN: plugin() { echo "int n; int $1(void) { return $2 + n++; }" | gcc -O1 -shared -fpic -xc - -o $1.so; }
// RUN: plugin one 100 && plugin two 200 && cp one.so now.so && ln -s one.so link.so

// One that is rebuilt in place gets a new copy.
// RUN: footfall run --quiet ./prog rebuilt && %calls one=1 two=1 && rm *.footfall

// Several processes and threads ask at once, and on small stacks.
// RUN: footfall run --quiet ./prog crowd && %calls one=240 && rm *.footfall

// Once footfall has gone, a new library has no probes, and an old one is still
// recognised under another name.
// RUN: footfall run --quiet ./prog daemon 2>&1 | cat > out
// RUN: echo '100 101 200' | diff - out && %calls one=2 two=none

#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static int use(const char *path, const char *name, int unload) {
  void *plugin = dlopen(path, RTLD_NOW);
  if (!plugin)
    abort();
  int result = ((int (*)(void))dlsym(plugin, name))();
  if (unload)
    dlclose(plugin);
  return result;
}

static void *useOften(void *unused) {
  for (int i = 0; i < 20; i++)
    use("./one.so", "one", 1);
  return unused;
}

static int crowd(void) {
  for (int child = 0; child < 4; child++) {
    if (fork() != 0)
      continue;
    pthread_t threads[3];
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, PTHREAD_STACK_MIN);
    for (int i = 0; i < 3; i++)
      pthread_create(&threads[i], &small, useOften, NULL);
    for (int i = 0; i < 3; i++)
      pthread_join(threads[i], NULL);
    exit(0);
  }
  int failed = 0;
  for (int status; wait(&status) > 0;)
    failed |= status != 0;
  return failed;
}

static int outliveFootfall(void) {
  pid_t footfall = getppid();
  int first = use("./one.so", "one", 0);
  if (fork() != 0)
    return 0;
  alarm(120);
  while (kill(footfall, 0) == 0)
    usleep(1000);
  int second = use("./link.so", "one", 0);
  printf("%d %d %d\n", first, second, use("./two.so", "two", 0));
  return 0;
}

int main(int argc, char **argv) {
  alarm(120);
  if (!strcmp(argv[argc - 1], "crowd"))
    return crowd();
  if (!strcmp(argv[argc - 1], "daemon"))
    return outliveFootfall();
  return use("./now.so", "one", 1) != 100 ||
         system("cat two.so > now.so") != 0 || use("./now.so", "two", 1) != 200;
}
