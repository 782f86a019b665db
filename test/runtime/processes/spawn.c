// Starts itself again with no environment, and through a shell. With no path,
// the report takes that whole run, and not the run before it.
//
// RUN: %program pass clang gcc pass+timeline gcc+timeline
// START: ./prog child; ./prog
// START: footfall function work | tr -s " "
// EXPECT: stdout calls 21
// EXPECT: calls work 31
// EXPECT: files 4

#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#define NOINLINE __attribute__((noinline))

static volatile int sink;
NOINLINE void work(void) { sink++; }

int main(int argc, char **argv) {
  for (int i = 0; i < (argc > 1 ? 10 : 1); i++)
    work();
  if (argc > 1)
    return 0;
  char *words[] = {argv[0], "child", 0}, *empty[] = {0};
  pid_t pid;
  int status = 1;
  if (posix_spawn(&pid, argv[0], 0, 0, words, empty) == 0)
    waitpid(pid, &status, 0);
  return status || system("./prog child; true");
}
