// The source of retired.s.

void from_new(volatile int *counter);

void old_leaf(volatile int *counter) { ++*counter; }

void old_caller(void (*target)(volatile int *), volatile int *counter) {
  target(counter);
  from_new(counter);
}
