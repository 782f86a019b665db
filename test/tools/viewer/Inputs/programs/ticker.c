// Calls tick once for each byte of its input, and says so.

#include <unistd.h>

__attribute__((noinline)) void tick(void) { write(1, "tick\n", 5); }

int main(void) {
  alarm(300);
  for (char byte; read(0, &byte, 1) == 1;)
    tick();
}
