// The program sees the same process under footfall run as without it.

// RUN: %fresh && mkdir bin && ln -s prog bin/nickname
// RUN: export PATH=$PWD/bin:$PATH GLIBC_TUNABLES=glibc.malloc.arena_max=3
// RUN: same() { "$@" > plain && rm -f *.footfall && \
// RUN:   $wrapper footfall run --quiet $dashes "${@:$skip}" > probed && diff plain probed && %calls describe=1; }
// RUN: wrapper= dashes=-- skip=1

// RUN: gcc -O1 -pie -fpie %s -o bin/prog
// RUN: same bin/prog '' ++ '[a,b]' -- --quiet --help
// RUN: same nickname 7< %s <&-
// RUN: FileCheck %s < probed
// CHECK: exe {{.*}}/bin/prog
// CHECK: name nickname
// CHECK: argument nickname
// CHECK-NOT: descriptor 0
// CHECK: descriptor 7
// CHECK: heap works
// RUN: dashes= same bin/prog --all -x

// With no randomisation, the heap starts just where the probes go.
// RUN: gcc -O1 -no-pie %s -o bin/prog && same bin/prog
// RUN: if setarch -R true; then wrapper='setarch -R' skip=3 same setarch -R bin/prog; fi

// RUN: wrapper='env --ignore-signal=CHLD,INT,PIPE --block-signal=USR1,TERM'
// RUN: skip=4 same $wrapper bin/prog && grep 'signal 17 ignored' probed

#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/rseq.h>
#include <unistd.h>

extern char **environ;
char zeroes[100000];

static void describeSignals(void) {
  sigset_t mask;
  sigprocmask(SIG_BLOCK, NULL, &mask);
  for (int number = 1; number < NSIG; number++) {
    struct sigaction action;
    if (sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_DFL)
      printf("signal %d ignored\n", number);
    if (sigismember(&mask, number) == 1)
      printf("signal %d blocked\n", number);
  }
}

static void describeEnvironment(void) {
  for (char **entry = environ; *entry; entry++)
    if (strncmp(*entry, "_=", 2) != 0 && strncmp(*entry, "LD_AUDIT=", 9) != 0 &&
        strncmp(*entry, "FOOTFALL_RUN=", 13) != 0)
      printf("variable %s\n", *entry);
}

__attribute__((noinline)) void describe(char **argv) {
  char path[4096] = "", name[16] = "";
  if (readlink("/proc/self/exe", path, sizeof(path) - 1) < 0)
    abort();
  prctl(PR_GET_NAME, name);
  printf("exe %s\nname %s\n", path, name);
  printf("executed %s\n", (char *)getauxval(AT_EXECFN));
  printf("flags %lu\nrseq %u\n", getauxval(AT_FLAGS), __rseq_size);
  Dl_info self;
  printf("module %s\n", dladdr(zeroes, &self) ? self.dli_fname : "none");
  for (char **word = argv; *word; word++)
    printf("argument %s\n", *word);
  for (int fd = 0; fd < 1024; fd++)
    if (fcntl(fd, F_GETFD) >= 0)
      printf("descriptor %d\n", fd);
  struct rlimit files;
  getrlimit(RLIMIT_NOFILE, &files);
  printf("limit %lu\n", files.rlim_cur);
  describeSignals();
  describeEnvironment();
}

int main(int argc, char **argv) {
  describe(argv);
  for (size_t i = 0; i < sizeof(zeroes); i++)
    if (zeroes[i])
      return 1;
  const int size = 64 << 20;
  char *heap = sbrk(size);
  if (heap == (char *)-1)
    return 1;
  memset(heap, argc, size);
  puts("heap works");
  return 0;
}
