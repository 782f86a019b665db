// The last things that exit does can call the program: a handler that a
// destructor added, and the flush of a stream with the program's own writer.
//
// RUN: %program pass pass+timeline
// BUILD: $CC $CFLAGS $SRC -o dynamic
// BUILD: $CC $CFLAGS -static $SRC -o static
// START: ./dynamic; echo -n ,; ./static
// EXPECT: stdout main handler,main handler
// EXPECT: calls late_handler 2
// EXPECT: calls write_out 2

#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static FILE *stream;
static int output = STDOUT_FILENO;

ssize_t write_out(void *cookie, const char *text, size_t size) {
  return write(*(int *)cookie, text, size);
}

void late_handler(void) { fputs(" handler", stream); }
__attribute__((destructor)) static void add_handler(void) {
  atexit(late_handler);
}

int main(void) {
  stream =
      fopencookie(&output, "w", (cookie_io_functions_t){.write = write_out});
  fputs("main", stream);
}
