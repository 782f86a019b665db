/* One of two files called util.c that each define a static function called helper. */
static volatile int total;

static __attribute__((noinline)) void helper(void) { total += 1; }

__attribute__((noinline)) int north_run(int times) {
  for (int i = 0; i < times; i++)
    helper();
  return total;
}
