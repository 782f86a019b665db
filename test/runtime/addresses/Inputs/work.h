// Work whose time is all on one line, and the same for each round.

#define NOINLINE __attribute__((noinline))

// About a nanosecond and a half for each of n.
#define WORK(n)                                                                \
  do {                                                                         \
    long left = (n), product = 3;                                              \
    asm volatile("1: imul %1, %1; imul %1, %1; dec %0; jnz 1b"                 \
                 : "+r"(left), "+r"(product));                                 \
  } while (0)

#define MILLION 1000000L
