// The runtime never calls the program's malloc, and leaves the C library in its
// single-threaded mode.
//
// RUN: %program pass clang gcc pass+timeline
// BUILD: $CC $CFLAGS -fno-builtin $SRC -o prog
// EXPECT: absent malloc
// EXPECT: absent calloc
// EXPECT: calls footfall_save 0
// EXPECT: calls main 1

#include <footfall.h>
#include <stdlib.h>
#include <sys/single_threaded.h>

void *malloc(size_t size) { _Exit(size ? 1 : 2); }
void *calloc(size_t count, size_t size) { return malloc(count * size); }

int main(void) { return !footfall_save() || !__libc_single_threaded; }
