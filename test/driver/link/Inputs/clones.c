// At -O3, GCC calls a copy of scale that has the factor built in. Through the
// pointer, the original is called.

static volatile int sink;
__attribute__((noinline)) static void scale(int factor) {
  for (int i = 0; i < factor; i++)
    sink += factor / (i + 1);
}
void (*volatile pointer)(int) = scale;

int main(void) {
  for (int i = 0; i < 1000; i++)
    scale(2);
  pointer(3);
}
