// Survives a failed exec, then replaces itself under the same process id; both
// images count.
//
// RUN: %program pass clang gcc pass+timeline gcc+timeline
// EXPECT: stdout second image 14
// EXPECT: calls first_image 40
// EXPECT: calls second_image 7
// EXPECT: edge main first_image 40
// EXPECT: edge main second_image 7
// EXPECT: endings exec exit:0

#include <stdio.h>
#include <unistd.h>
#define NOINLINE __attribute__((noinline))

static volatile int sink;

NOINLINE void first_image(void) { sink += 1; }
NOINLINE void second_image(void) { sink += 2; }

int main(int argc, char **argv) {
  if (argc > 1) {
    for (int i = 0; i < 7; i++)
      second_image();
    printf("second image %d\n", sink);
    return 0;
  }
  for (int i = 0; i < 20; i++)
    first_image();
  execl("./no-such-program", "none", (char *)NULL);
  for (int i = 0; i < 20; i++)
    first_image();
  execl(argv[0], argv[0], "again", (char *)NULL);
  return 1;
}
