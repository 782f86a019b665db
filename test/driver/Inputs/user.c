// Calls library.c.

void each(int n, void (*visit)(int));

static volatile int rounds = 5, sink;
static void visit(int i) { sink += i; }

int main(void) {
  each(rounds, visit);
  each(rounds, visit);
}
