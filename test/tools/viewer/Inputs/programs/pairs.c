// Its cost is of the square of its argument, in a loop that is not vectorised.

#include <stdlib.h>

float points[8000];

__attribute__((noinline)) float pairs(long count) {
  float sum = 0;
  for (int i = 0; i < count; i++)
    for (int j = 0; j < count; j++)
      sum += points[i] * points[j];
  return sum;
}

int main(int argc, char **argv) {
  return pairs(argc > 1 ? strtol(argv[1], 0, 10) : 1) > 1;
}
