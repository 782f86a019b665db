// Duktape, without the seeds that make each run's sort and hashes a little
// different.

#define DUK_COMPILING_DUKTAPE
#include <duk_config.h>
#include <sys/mman.h>
#undef DUK_USE_GET_RANDOM_DOUBLE
#define DUK_USE_GET_RANDOM_DOUBLE(unused) drand48()

// Strings are hashed with the low half of the first allocation's address.
static int allocations;
static void *const first = (void *)(1UL << 35);
#undef DUK_ANSI_MALLOC
#define DUK_ANSI_MALLOC(size)                                                  \
  (allocations++                                                               \
       ? malloc(size)                                                          \
       : mmap(first, size, PROT_READ | PROT_WRITE,                             \
              MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0))
#undef DUK_ANSI_FREE
#define DUK_ANSI_FREE(block) ((block) == first ? (void)0 : free(block))

#include <duktape.c> // NOLINT(bugprone-suspicious-include)
