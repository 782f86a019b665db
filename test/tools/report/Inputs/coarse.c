// Two phases whose costs meet in the same functions.

#define NOINLINE __attribute__((noinline))

static volatile long sink;

NOINLINE void spin(int trips) {
  for (int i = 0; i < trips; i++)
    sink++;
}

NOINLINE void step(int trips) {
  spin(trips);
  sink++;
}

NOINLINE void light(void) { step(10), sink++; }
NOINLINE void heavy(void) { step(3000), sink++; }

int main(void) {
  for (int i = 0; i < 20000; i++)
    light(), heavy();
}
