// A library is loaded lazily where a library function, which it never calls, is
// missing. It loads all the same.
//
// RUN: %program
// BUILD: $CC $CFLAGS -DLIBRARY -shared -fPIC -Wl,-z,lazy $SRC -o lib.so
// BUILD: $CC $CFLAGS $SRC -o prog
// EXPECT: calls maybe 1

#include <dlfcn.h>

#ifdef LIBRARY
void newer(int) __asm__("__cxa_not_in_this_version");
void maybe(int has_it) {
  if (has_it) {
    newer(1);
    newer(2);
    newer(3);
  }
}
#else
int main(void) {
  void *library = dlopen("./lib.so", RTLD_LAZY);
  if (!library)
    return 1;
  ((void (*)(int))dlsym(library, "maybe"))(0);
}
#endif
