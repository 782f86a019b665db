// Eight functions that call each other at random, as a parser's do.

#ifndef MAZE_H
#define MAZE_H

static volatile long sink;
static unsigned long seed = 1;

#define DECLARE(n) __attribute__((noinline)) void room##n(int depth);
#define ROOM(n, a, b, c)                                                       \
  void room##n(int depth) {                                                    \
    seed = seed * 6364136223846793005UL + 1442695040888963407UL;               \
    unsigned door = (seed >> 33) % 3;                                          \
    if (depth && door == 0)                                                    \
      room##a(depth - 1);                                                      \
    else if (depth && door == 1)                                               \
      room##b(depth - 1);                                                      \
    else if (depth)                                                            \
      room##c(depth - 1);                                                      \
    sink += (n) + 1;                                                           \
  }

// clang-format off
DECLARE(0) DECLARE(1) DECLARE(2) DECLARE(3)
DECLARE(4) DECLARE(5) DECLARE(6) DECLARE(7)
ROOM(0, 1, 4, 6) ROOM(1, 2, 5, 7) ROOM(2, 3, 6, 0) ROOM(3, 4, 7, 1)
ROOM(4, 5, 0, 2) ROOM(5, 6, 1, 3) ROOM(6, 7, 2, 4) ROOM(7, 0, 3, 5)
// clang-format on

#endif
