// C, with names that could be Ada's.

static volatile int sink;
__attribute__((noinline)) static void io__ready(void) { sink++; }
void io__poll(void) { io__ready(); }
