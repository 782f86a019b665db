// Two libraries take turns at one address. No sample goes to the wrong one, also
// while the keeper is held up and samples are lost.
//
// RUN: %scratch
// RUN: gcc -O2 -fPIC -shared -DNAME=one %s -o one.so
// RUN: gcc -O2 -fPIC -shared -DNAME=two %s -o two.so
// RUN: footfall-cc -O2 %s -o prog
// RUN: ./prog 30 3000000 && %holds APART && %holds FOUND && rm *.footfall
// RUN: ./prog 1500 30000 && %holds APART && rm *.footfall
// RUN: ./prog 30 3000000 hold && %holds APART
//
// APART: callers("inner_one") <= {"entry_one"} and callers("inner_two") <= {"entry_two"}
// APART: not {"entry_one", "entry_two"} & (callers("entry_one") | callers("entry_two"))
// APART: all(f["module"] == f["name"][-3:] + ".so" for f in named("inner_one") + named("inner_two"))
// FOUND: own("inner_one") > 0.5 * total("entry_one") and own("inner_two") > 0.5 * total("entry_two")

#include "Inputs/work.h"

#ifdef NAME
#define JOIN(a, b) a##b
#define NAMED(a, b) JOIN(a, b)
static volatile int sink;

NOINLINE static void NAMED(inner_, NAME)(long rounds) { WORK(rounds); }
void NAMED(entry_, NAME)(long rounds) {
  NAMED(inner_, NAME)(rounds);
  sink++;
}
#else
#include "../Inputs/keeper.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>

static void use(const char *path, const char *name, long rounds) {
  void *library = dlopen(path, RTLD_NOW);
  ((void (*)(long))dlsym(library, name))(rounds);
  dlclose(library);
}

int main(int argc, char **argv) {
  int turns = atoi(argv[1]), held = argc > 3 ? keeper() : 0;
  for (int i = 0; i < turns; i++) {
    if (held && i == 5)
      kill(held, SIGSTOP);
    use("./one.so", "entry_one", atol(argv[2]));
    if (held && i == 20)
      kill(held, SIGCONT);
    use("./two.so", "entry_two", atol(argv[2]));
  }
}
#endif
