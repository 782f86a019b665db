// A filter kills for every system call but those that the program itself makes.
// New contexts, a deep stack, a callback, a save and the exit all come after it.
//
// RUN: %program pass gcc
// START: ./prog exit; ./prog strict
// EXPECT: stdout done
// EXPECT: calls leaf 200000
// EXPECT: calls descend 2000
// EXPECT: edge lfind compare 2
// EXPECT: files 3

#include "../Inputs/filter.h"
#include "../Inputs/large-tree.h"

#include <footfall.h>

void *lfind(const void *, const void *, size_t *, size_t, __compar_fn_t);

static int compare(const void *a, const void *b) { return a != b; }

NOINLINE static void descend(int levels) {
  volatile char frame[1024];
  frame[0] = 0;
  if (levels > 1)
    descend(levels - 1);
  sink += frame[0];
}

int main(int argc, char **argv) {
  size_t one = 1;
  int (*volatile comparison)(const void *, const void *) = compare;
  void *(*volatile find)(const void *, const void *, size_t *, size_t,
                         __compar_fn_t) = lfind;
  int strict = argv[argc - 1][0] == 's';
  if (strict && prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT))
    return 1;
  if (!strict)
    FILTER(SECCOMP_RET_KILL_PROCESS, ALLOW(write), ALLOW(exit_group));
  grow_tree();
  descend(1000);
  if (!strict && !footfall_save())
    return 1;
  if (!find(&one, &one, &one, 1, comparison) || write(1, "done\n", 5) != 5)
    return 1;
  if (strict)
    syscall(SYS_exit, 0);
}
