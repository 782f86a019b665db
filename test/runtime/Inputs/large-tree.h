// grow_tree makes over 11,000 contexts, which take megabytes.

#define NOINLINE __attribute__((noinline))

static volatile int sink;
NOINLINE static void leaf(void) { sink++; }

#define FIVE(f) f(), f(), f(), f(), f()
#define LEVEL(name, below)                                                     \
  NOINLINE static void name(void) { FIVE(below), FIVE(below), sink++; }
LEVEL(level1, leaf)
LEVEL(level2, level1)
LEVEL(level3, level2)
LEVEL(level4, level3)
LEVEL(grow_tree, level4)
