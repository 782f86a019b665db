// A function that the linker inlines with its probes keeps its own context, its lines,
// its page faults and its libraries' time too.
//
// RUN: %scratch
// RUN: for flags in -flto '-flto -g' '-flto -O3 --footfall-granularity=block'; do rm -f *.footfall; \
// RUN:   footfall-c++ -O2 $flags -DOTHER -c %s -o other.o && \
// RUN:   footfall-c++ -O2 $flags -c %s -o main.o && \
// RUN:   footfall-c++ -O2 $flags -fuse-ld=lld main.o other.o -o prog && \
// RUN:   not grep 'call.*_Z6calleePc' <(objdump -d prog) && \
// RUN:   ./prog && %holds CHECK || exit 1; done
//
// CHECK: near(line("callee"), own("callee") - own("callee", "kernel"), 0.15)
// CHECK: line("caller") > 0.9 * own("main")
// CHECK: near(own("callee", "page-faults"), 8192, 0.1)

#include "Inputs/work.h"

#include <sys/mman.h>

#ifdef OTHER
__attribute__((always_inline)) void callee(char *Pages) {
  WORK(100 * MILLION); // @callee
  for (long I = 0; I != 8192; ++I)
    static_cast<volatile char *>(Pages)[I * 4096] = 1;
}
#else
void callee(char *Pages);

int main() {
  void *Pages = mmap(nullptr, 8192L * 4096, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  madvise(Pages, 8192L * 4096, MADV_NOHUGEPAGE);
  callee(static_cast<char *>(Pages));
  WORK(50 * MILLION); // @caller
}
#endif
