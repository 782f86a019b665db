// More functions than a page of a table has, or a call graph opens on.

static volatile long sink;

#define ONE(n)                                                                 \
  __attribute__((noinline)) void f##n(void) {                                  \
    for (int i = 0; i < (n); i++)                                              \
      sink = i;                                                                \
  }
#define TEN(M, n)                                                              \
  M(n##0)                                                                      \
  M(n##1) M(n##2) M(n##3) M(n##4) M(n##5) M(n##6) M(n##7) M(n##8) M(n##9)
#define FIFTY(M, n)                                                            \
  TEN(M, n##0) TEN(M, n##1) TEN(M, n##2) TEN(M, n##3) TEN(M, n##4)
#define ALL(M) FIFTY(M, 1) FIFTY(M, 2) FIFTY(M, 3) FIFTY(M, 4) FIFTY(M, 5)
#define CALL(n) f##n();

ALL(ONE)

int main(void) { ALL(CALL) }
