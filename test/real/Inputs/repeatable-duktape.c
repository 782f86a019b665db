// Duktape, without the random seed that makes each run's sort a little different.

#define DUK_COMPILING_DUKTAPE
#include <duk_config.h>
#undef DUK_USE_GET_RANDOM_DOUBLE
#define DUK_USE_GET_RANDOM_DOUBLE(unused) drand48()
#include <duktape.c> // NOLINT(bugprone-suspicious-include)
