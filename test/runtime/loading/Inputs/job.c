// A plugin whose state shows whether it was loaded afresh. It has a resolver, which
// runs before any constructor, and keeps a value under its C library's first key.

#include <footfall.h>
#include <pthread.h>
#include <stdlib.h>

static volatile int state;

__attribute__((noinline)) void tick(void) { state++; }

static int current(void) { return state; }
static int (*choose(void))(void) { return current; }
int chosen(void) __attribute__((ifunc("choose")));
static int (*volatile result)(void) = chosen;

int job(void (*report)(void)) {
  pthread_key_t key;
  if (pthread_key_create(&key, 0) || pthread_getspecific(key) ||
      !footfall_is_recording())
    abort();
  for (volatile int i = 0; i < 10; i++)
    tick();
  report();
  return result();
}
