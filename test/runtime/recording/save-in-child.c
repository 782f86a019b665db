// A pattern that a child gives stands for the child's own id.
//
// RUN: %program pass
// LEVELS: -O2
// EXPECT: stdout named 1

#include <footfall.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void) {
  char name[64];
  pid_t child = fork();
  if (!child)
    return getppid() < 0 || !footfall_save_to("%p.footfall");
  wait(0);
  snprintf(name, sizeof name, "%d.footfall", child);
  printf("named %d\n", access(name, R_OK) == 0);
}
