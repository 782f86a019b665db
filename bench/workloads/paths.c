// Takes N paths of twenty calls, nearly all of them new.

#include "maze.h"

#include <stdlib.h>

int main(int count, char **words) {
  for (long left = strtol(words[count - 1], 0, 10); left; left--)
    room0(19);
}
