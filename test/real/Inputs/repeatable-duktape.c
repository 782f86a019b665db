// Duktape, without the seeds that make each run's sort and hashes a little
// different.

#define DUK_COMPILING_DUKTAPE
#include <duk_config.h>
#include <malloc.h>
#undef DUK_USE_GET_RANDOM_DOUBLE
#define DUK_USE_GET_RANDOM_DOUBLE(unused) drand48()

// Strings are hashed with the low half of the first allocation's address.
static int allocations;
#undef DUK_ANSI_MALLOC
#define DUK_ANSI_MALLOC(size)                                                  \
  (allocations++ ? malloc(size) : memalign(1UL << 32, size))

#include <duktape.c> // NOLINT(bugprone-suspicious-include)
