// Probes run before any constructor: in a resolver, which a static program calls
// before it has thread-local storage, and in a preinit function.
//
// RUN: %program pass pass+timeline
// BUILD: $CC $CFLAGS $SRC -o dynamic
// BUILD: $CC $CFLAGS -no-pie -fno-pic $SRC -o fixed
// BUILD: $CC $CFLAGS -static $SRC -o static
// BUILD: $CC $CFLAGS -static-pie $SRC -o static-pie
// START: ./dynamic; ./fixed; ./static; ./static-pie
// EXPECT: edge resolve helper 4
// EXPECT: edge first helper 4
// EXPECT: edge main chosen 4
// EXPECT: files 4

#define NOINLINE __attribute__((noinline))

static volatile int sink;

NOINLINE void helper(void) { sink++; }
NOINLINE static int chosen(void) { return sink != 2; }

static void *resolve(void) {
  helper();
  return (void *)chosen;
}
int choice(void) __attribute__((ifunc("resolve")));

static void first(void) { helper(); }
__attribute__((section(".preinit_array"),
               used)) static void (*hook)(void) = first;

int main(void) { return choice(); }
