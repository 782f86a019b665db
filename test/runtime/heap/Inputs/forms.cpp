// Every way to allocate. Each function's figures are above it.

#include <cstdlib>
#include <cstring>
#include <malloc.h>
#include <new>
#include <sys/mman.h>
#include <vector>

#define OWN_FRAME __attribute__((noinline))

static void *volatile kept;
template <typename T> static T *seen(T *block) {
  kept = block;
  return static_cast<T *>(kept);
}

// HEAP: churn allocations=1000 allocated=16000 temporary=1000 peak=0 leaked=0
OWN_FRAME void churn() {
  for (int i = 0; i < 1000; i++)
    free(seen(malloc(16)));
}

// HEAP: in_c allocations=6 allocated=2100 temporary=5 leaked=600 leaked-blocks=1
OWN_FRAME void in_c() {
  void *block = nullptr;
  free(seen(calloc(10, 10)));
  free(seen(memalign(64, 200)));
  free(seen(aligned_alloc(4, 300)));
  if (posix_memalign(&block, 256, 400) == 0)
    free(seen(block));
  free(seen(valloc(500)));
  seen(malloc(600));
}

// HEAP: resizing allocations=4 allocated=3000210 regrowths=2 leaked=10
OWN_FRAME void resizing() {
  void *block = seen(realloc(seen<void>(nullptr), 50));
  block = seen(reallocarray(block, 15, 10));
  block = seen(realloc(block, 3000000));
  seen(realloc(block, 10));
}

struct alignas(128) Wide {
  char bytes[128];
};

// HEAP: in_cxx allocations=8 allocated=1112 temporary=8 leaked=0
OWN_FRAME void in_cxx() {
  delete seen(new long);
  delete[] seen(new char[40]);
  delete seen(new (std::nothrow) long);
  delete[] seen(new (std::nothrow) char[32]);
  delete seen(new Wide);
  delete[] seen(new Wide[3]);
  delete seen(new (std::nothrow) Wide);
  delete[] seen(new (std::nothrow) Wide[3]);
}

// HEAP: by_library allocations=2 allocated=10 leaked=6
OWN_FRAME void by_library() {
  static const char *volatile text = "hello";
  seen(strdup(text));
  free(seen(strndup(text, 3)));
}

static void *(*volatile allocate)(size_t) = malloc;
static void (*volatile release)(void *) = free;

// HEAP: by_pointer allocations=1 allocated=77 leaked=0
OWN_FRAME void by_pointer() {
  release(allocate(77));
  kept = nullptr;
}

// HEAP: growing allocations=11 allocated=8188 regrowths=10 leaked=0
OWN_FRAME void growing() {
  std::vector<int> numbers;
  for (int i = 0; i < 1000; i++)
    numbers.push_back(i); // NOLINT(performance-inefficient-vector-operation)
  seen(numbers.data());
}

// HEAP: holding allocations=200 peak=20000000 leaked=0 mapped=0
OWN_FRAME void holding() {
  void *blocks[200];
  for (void *&each : blocks)
    each = seen(malloc(100000));
  for (void *each : blocks)
    free(each);
}

// HEAP: leaking leaked=1000000 leaked-blocks=100 peak=0 temporary=0
OWN_FRAME void leaking() {
  for (int i = 0; i < 100; i++)
    seen(malloc(10000));
}

// HEAP: mapping mapped=1048576 allocations=0
OWN_FRAME void mapping() {
  for (size_t size : {4096, 1 << 20})
    munmap(mmap(nullptr, size, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
           size);
}

// HEAP: main peak=20000616 leaked=1000616
int main() {
  churn();
  in_c();
  resizing();
  in_cxx();
  by_library();
  by_pointer();
  growing();
  holding();
  leaking();
  mapping();
  kept = nullptr;
}
