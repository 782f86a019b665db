// More calling contexts than a megabyte holds.

static volatile int sink;

#define LEVEL(name, next)                                                      \
  __attribute__((noinline)) void name(void) {                                  \
    next();                                                                    \
    next();                                                                    \
    sink = 1;                                                                  \
  }
#define FOUR(name, next)                                                       \
  LEVEL(name##3, next)                                                         \
  LEVEL(name##2, name##3) LEVEL(name##1, name##2) LEVEL(name, name##1)

__attribute__((noinline)) void last(void) { sink = 2; }

FOUR(d, last)
FOUR(c, d)
FOUR(b, c)
FOUR(a, b)

int main(void) { a(); }
