// The smallest program with a call in it.

static volatile int sink;
__attribute__((noinline)) void work(void) { sink++; }
int main(void) { work(); }
