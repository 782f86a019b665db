// A function with very many call sites finds the cursor's offset once, in every
// kind of link.
//
// RUN: footfall-cc -O2 -S -emit-llvm %s -o - | grep GOTTPOFF | count 1
// RUN: %program
// BUILD: $CC $CFLAGS -static $SRC -o static
// BUILD: $CC $CFLAGS -shared -fPIC -flto -fuse-ld=lld $SRC -o libmain.so
// BUILD: $CC ./libmain.so -o dynamic
// START: ./static && ./dynamic
// EXPECT: edge main work 2000

#define TEN(call) call, call, call, call, call, call, call, call, call, call

static volatile int sink;
__attribute__((noinline)) static void work(void) { sink++; }

int main(void) {
  TEN(TEN(TEN(work()))); // COUNT: 2
}
