// Runs a command a hundred times, as a shell would.

#include <sys/wait.h>
#include <unistd.h>

int main(void) {
  for (int i = 0; i < 100; i++) {
    if (fork() == 0)
      _exit(execl("/bin/true", "true", (char *)0));
    wait(0);
  }
}
