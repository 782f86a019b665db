// An audited loader keeps too little room for a library like jemalloc, in the
// program and in those that it runs.

// RUN: %fresh && gcc -O1 -shared -fpic -DLIBRARY %s -o libbig.so
// RUN: gcc -O1 %s -o prog -L. -lbig -Wl,-rpath,'$ORIGIN' && gcc -O1 %S/Inputs/shell.c -o shell
// RUN: footfall run --quiet ./prog word > out 2>&1 && FileCheck %s < out
// RUN: %calls main=1 touch=1 && test $(ls *.footfall | wc -l) = 1
// RUN: env GLIBC_TUNABLES=glibc.rtld.optional_static_tls=600 footfall run --quiet ./prog word 2>&1 | FileCheck %s
// RUN: footfall run --quiet ./shell './prog word' 2>&1 | FileCheck %s
// CHECK-NOT: {{.}}
// CHECK: ./prog word 8
// CHECK-NOT: {{.}}

#include <stdio.h>
#include <sys/auxv.h>

int touch(int index);

#ifdef LIBRARY
__attribute__((tls_model("initial-exec"))) __thread char big[50000] = {7};
int touch(int index) { return ++big[index]; }
#else
int main(int argc, char **argv) {
  printf("%s %s %d\n", (char *)getauxval(AT_EXECFN), argv[argc - 1], touch(0));
  return 0;
}
#endif
