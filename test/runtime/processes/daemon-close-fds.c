// Changes directory, closes every descriptor above 2 and reuses their numbers
// for a file of its own.
//
// RUN: %program pass clang gcc pass+timeline gcc+timeline
// EXPECT: stdout descriptor 3 stray bytes 0
// EXPECT: calls start_up 1
// EXPECT: calls serve 100000
// EXPECT: edge main start_up 1
// EXPECT: edge main serve 100000

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#define NOINLINE __attribute__((noinline))

static volatile int sink;

NOINLINE void start_up(void) { sink += 1; }
NOINLINE void serve(void) { sink += 2; }

int main(void) {
  struct stat info;
  start_up();
  mkdir("elsewhere", 0700);
  if (chdir("elsewhere"))
    return 1;
  for (int fd = 3; fd < 4096; fd++)
    close(fd);
  int own = open("own.log", O_CREAT | O_TRUNC | O_WRONLY, 0600);
  for (int i = 0; i < 16; i++)
    if (dup(own) < 0)
      return 1;
  for (int i = 0; i < 100000; i++)
    serve();
  if (fstat(own, &info))
    return 1;
  printf("descriptor %d stray bytes %ld\n", own, (long)info.st_size);
  return 0;
}
