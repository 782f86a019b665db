// Calls step as often as its argument says, or says so and waits for its input to end.

#include <stdio.h>
#include <stdlib.h>

volatile int sink;

__attribute__((noinline)) void step(void) { sink++; }

int main(int count, char **words) {
  for (int i = count > 1 ? atoi(words[1]) : 7; i > 0; i--)
    step();
  if (count == 1 && puts("ready") && !fflush(stdout))
    getchar();
}
