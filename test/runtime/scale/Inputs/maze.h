// Eight functions that call each other at random, through millions of paths.

#ifndef MAZE_H
#define MAZE_H

#define NOINLINE __attribute__((noinline))

typedef void Exit(void);
static __thread volatile long sink;
static __thread unsigned long seed = 1;

static inline unsigned roll(void) {
  seed = seed * 6364136223846793005UL + 1442695040888963407UL;
  return seed >> 33;
}

#define DECLARE(n) NOINLINE static void room##n(int depth, Exit *leave);

/// It calls \p leave at the bottom.
#define ROOM(n, a, b, c)                                                       \
  static void room##n(int depth, Exit *leave) {                                \
    unsigned door = roll() % 3;                                                \
    if (!depth)                                                                \
      leave();                                                                 \
    else if (door == 0)                                                        \
      room##a(depth - 1, leave);                                               \
    else if (door == 1)                                                        \
      room##b(depth - 1, leave);                                               \
    else                                                                       \
      room##c(depth - 1, leave);                                               \
    sink += (n) + 1;                                                           \
  }

// clang-format off
DECLARE(0) DECLARE(1) DECLARE(2) DECLARE(3)
DECLARE(4) DECLARE(5) DECLARE(6) DECLARE(7)
ROOM(0, 1, 4, 6) ROOM(1, 2, 5, 7) ROOM(2, 3, 6, 0) ROOM(3, 4, 7, 1)
ROOM(4, 5, 0, 2) ROOM(5, 6, 1, 3) ROOM(6, 7, 2, 4) ROOM(7, 0, 3, 5)
// clang-format on

#endif
