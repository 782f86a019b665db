// A library with one public function and one private one.

static volatile int sink;
__attribute__((noinline)) static void hidden(void) { sink++; }
void shelve(void) {
  hidden();
  sink++;
}
