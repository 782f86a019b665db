// A function whose name is markup, and sources that lie outside the roots.

static volatile int sink;

__attribute__((noinline)) void
odd(void) __asm__("<img src=x onerror=document.title=1></script>");
void odd(void) { sink = 1; } // <img src=x onerror=document.title=1>

#line 1 "../private/outside.c"
__attribute__((noinline)) void outside(void) { sink = 2; }
#line 1 "link.c"
__attribute__((noinline)) void linked(void) { sink = 3; }
#line 1 ".hidden/notes.c"
__attribute__((noinline)) void hidden(void) { sink = 4; }
#line 1 "absent.c"
__attribute__((noinline)) void absent(void) { sink = 5; }

#line 18 "odd.c"
int main(void) {
  odd();
  outside();
  linked();
  hidden();
  absent();
}
