// Work whose time is all on one line, and the same for each round.

#define NOINLINE __attribute__((noinline))

// About a nanosecond and a half for each of n, at so many for each trip.
#define WORK_BY(each, n)                                                       \
  do {                                                                         \
    long left = (n) / (each), product = 3;                                     \
    asm volatile("1: .rept 2 * " #each "; imul %1, %1; .endr; dec %0; jnz 1b"  \
                 : "+r"(left), "+r"(product));                                 \
  } while (0)
#define WORK(n) WORK_BY(1, n)

#define MILLION 1000000L
