// Calls work three times and rest twice.

volatile int sink, rounds = 3;

__attribute__((noinline)) void work(void) { sink += 1; }
__attribute__((noinline)) void rest(void) { sink += 2; }

int main(void) {
  for (int i = 0; i < rounds; i++)
    work();
  rest();
  rest();
  return 0;
}
