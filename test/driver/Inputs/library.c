// With user.c: a private function, an exported one, and a callback.

static volatile int sink;
__attribute__((noinline)) static void leaf(int i) { sink += i; }

__attribute__((visibility("default"))) void each(int n, void (*visit)(int)) {
  for (int i = 0; i < n; i++) {
    leaf(i);
    visit(i);
  }
}
