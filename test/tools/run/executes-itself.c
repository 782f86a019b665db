// A program that executes itself stays profiled, even with an emptied
// environment. Any other program gets the environment that was meant for it.

// RUN: %fresh && export PATH=$PWD:$PATH FOOTFALL_OPTIONS=output=kept/
// RUN: for binding in -Wl,-z,lazy -Wl,-z,now -fno-plt; do gcc -O1 %s -o prog $binding && \
// RUN:   for how in execve execle execv execl execvp execlp execvpe fexecve execveat spawn spawnp vfork; do \
// RUN:     footfall run --quiet ./prog $how ./prog > out 2>&1 && test ! -s out && \
// RUN:     (cd kept && %calls first=1 second=1) && rm -r kept && \
// RUN:     footfall run --quiet ./prog $how /usr/bin/printenv > out; ! grep -v ^PATH= out && rm -r kept || exit 1; \
// RUN:   done; done

// RUN: for way in 'execve /proc/self/exe' 'execvp prog' 'spawnp prog' 'shell prog' 'removed /proc/self/exe'; do \
// RUN:   footfall run --quiet ./prog $way && %calls first=1 second=1 && rm -r kept || exit 1; done

// RUN: gcc -O1 %s -o prog
// RUN: not footfall run --quiet ./prog execl ./missing 2>&1 | grep -x 'execl: No such file or directory'

#define _GNU_SOURCE
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

volatile int sink;
__attribute__((noinline)) void first(void) { sink += 1; }
__attribute__((noinline)) void second(void) { sink += 2; }

static int succeeds(pid_t child) {
  int status = 1;
  return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

int main(int argc, char **argv) {
  if (argc == 1) {
    second();
    return strcmp(argv[0], "again") != 0 && strcmp(argv[0], "prog") != 0;
  }
  first();
  const char *how = argv[1], *path = argv[2];
  char *words[] = {"again", NULL}, *nothing[] = {NULL};
  pid_t child = 0;
  if (!strcmp(how, "shell"))
    return system(path) != 0;

  char *search = strdup(getenv("PATH"));
  clearenv();
  setenv("PATH", search, 1);
  free(search);
  if (!strcmp(how, "removed") && unlink(argv[0]) == 0)
    execv(path, words);
  if (!strcmp(how, "execve"))
    execve(path, words, nothing);
  if (!strcmp(how, "execle"))
    execle(path, "again", NULL, nothing);
  if (!strcmp(how, "execv") && clearenv() == 0)
    execv(path, words);
  if (!strcmp(how, "execl"))
    execl(path, "again", NULL);
  if (!strcmp(how, "execvp"))
    execvp(path, words);
  if (!strcmp(how, "execlp"))
    execlp(path, "again", NULL);
  if (!strcmp(how, "execvpe"))
    execvpe(path, words, nothing);
  if (!strcmp(how, "fexecve"))
    fexecve(open(path, O_RDONLY), words, nothing);
  if (!strcmp(how, "execveat"))
    execveat(AT_FDCWD, path, words, nothing, 0);
  if (!strcmp(how, "spawn"))
    posix_spawn(&child, path, NULL, NULL, words, nothing);
  if (!strcmp(how, "spawnp"))
    posix_spawnp(&child, path, NULL, NULL, words, nothing);
  if (!strcmp(how, "vfork") && (child = vfork()) == 0) {
    execve(path, words, nothing);
    _exit(1);
  }
  if (child)
    return !succeeds(child);
  perror(how);
  return 1;
}
