// One program in two versions. The test takes each out with the preprocessor,
// so that lines really move.

volatile int sink, orders = 100, items = 10;
#ifdef NEW
volatile int retries = 2;

__attribute__((noinline)) void audit(void) { sink = 3; }
#else
__attribute__((noinline)) void legacy(void) { sink = 4; }
#endif

__attribute__((noinline)) void idle(void) { sink = 5; }

__attribute__((noinline)) void lookup(int key) {
  sink = key;
  sink = sink * 3;
}

__attribute__((noinline)) void fetch(int key) {
  lookup(key);
  lookup(key + 1);
}

__attribute__((noinline)) void price(void) {
  for (int i = 0; i < items; i++) {
    sink = i;
#ifdef NEW
    sink = sink / items + sink % orders;
#endif
    sink = sink + i + orders;
  }
}

__attribute__((noinline)) void steady(void) {
  lookup(0);
  sink = 1;
}

int main(void) {
  for (int i = 0; i < orders; i++) {
#ifdef NEW
    for (int again = 0; again < retries; again++)
#endif
      fetch(i);
    price();
    steady();
  }
#ifdef NEW
  audit();
#else
  legacy();
  idle();
#endif
  return 0;
}
