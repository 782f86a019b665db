// Names that JSON has to escape, or that mean something to a trace's reader;
// and tail calls, which end at the same moment.

volatile int sink, rounds = 200;

#define FUNCTION(name, symbol, body)                                           \
  void name(void) __asm__(symbol);                                             \
  __attribute__((noinline)) void name(void) {                                  \
    sink++;                                                                    \
    body;                                                                      \
  }

FUNCTION(last, "thread_name", )
FUNCTION(third, "firstPaint", last())
FUNCTION(second, "Paint", third())
FUNCTION(first, "odd\"name\\\t\xff", second())

int main(void) {
  for (int i = 0; i < rounds; i++)
    first();
}
