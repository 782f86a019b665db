// For each "s" of its input, calls tick 40 times and saves. For any other byte
// it calls tick once. It says when it has done each.

#include <footfall.h>
#include <unistd.h>

static volatile int sink;

__attribute__((noinline)) void tick(void) { sink = 1; }

int main(void) {
  alarm(300);
  for (char byte; read(0, &byte, 1) == 1;) {
    for (int i = 0; i < (byte == 's' ? 40 : 1); i++)
      tick();
    if (byte == 's')
      footfall_save();
    write(1, "done\n", 5);
  }
}
