// Functions in another unit than their callers'. The linker makes one local.

#define NOINLINE __attribute__((noinline))

static volatile int sink;

__attribute__((visibility("hidden"))) NOINLINE int hidden_leaf(int n) {
  return n + 1 + sink;
}

NOINLINE int through(int n) { return 2 * hidden_leaf(n); }
