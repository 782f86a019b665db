// No thread keeps root when the program gives it up.
//
// RUN: %program pass clang gcc pass+timeline gcc+timeline
// REQUIRES: root
// EXPECT: stdout root threads 0
// EXPECT: calls setuid 1
// EXPECT: endings exit:0

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(void) {
  char command[200];
  snprintf(command, sizeof command,
           "! grep -q '^Uid:.0' /proc/%d/task/*/status", getpid());
  if (setuid(65534))
    return 1;
  int tries = 0;
  while (system(command) && ++tries < 200)
    usleep(50000);
  printf("root threads %d\n", tries == 200);
}
