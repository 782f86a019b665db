// The allocator's addresses, errno and failures are as they are without the
// wrappers, and so is what it does about a bad free.
//
// RUN: %scratch
// RUN: footfall-c++ -O1 -fno-builtin -w --footfall-heap %s -o prog
// RUN: clang++ -O1 -fno-builtin -w %s -o plain
// RUN: for library in libc.so.6 libjemalloc.so libtcmalloc_minimal.so; do \
// RUN:   env LD_PRELOAD=$library ./plain > plain.txt && \
// RUN:   env LD_PRELOAD=$library ./prog | diff plain.txt - && \
// RUN:   %python %S/Inputs/expect.py %s HEAP || exit 1; done
// RUN: for how in twice unknown; do \
// RUN:   sh -c "./plain $how; echo \$?" > plain.txt 2>&1; grep -x 134 plain.txt && \
// RUN:   sh -c "./prog $how; echo \$?" 2>&1 | diff plain.txt - || exit 1; done
//
// HEAP: failing allocations=1 allocated=100 leaked=100

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <malloc.h>
#include <new>

static volatile size_t huge = SIZE_MAX / 2;
static int outcomes[6];

[[gnu::noinline]] void failing() {
  void *block = malloc(100), *other = nullptr;
  outcomes[0] = !malloc(huge) * errno;
  outcomes[1] = !calloc(huge, 4) * errno;
  outcomes[2] = !realloc(block, huge) * errno;
  outcomes[3] = !reallocarray(block, huge, 4) * errno;
  outcomes[4] = posix_memalign(&other, 3, 8);
}

int main(int argc, char **argv) {
  if (argc > 1) {
    char *block = static_cast<char *>(calloc(1, 64));
    free(strcmp(argv[1], "twice") ? block + 16 : block);
    free(block);
    return 0;
  }
  failing();
  try {
    operator delete(operator new(huge));
  } catch (const std::bad_alloc &) {
    outcomes[5] = 1;
  }
  for (int each : outcomes)
    printf("%d\n", each);
  for (size_t size : {0, 1, 24, 25, 1000, 200000}) {
    errno = EDOM;
    void *block = memalign(256, size), *small = malloc(size);
    printf("%d %zu %zu\n", errno, reinterpret_cast<uintptr_t>(block) % 256,
           malloc_usable_size(small));
    free(block);
    free(small);
  }
}
